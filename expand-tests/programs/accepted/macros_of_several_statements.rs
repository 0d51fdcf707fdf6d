macro_rules! nothing {
    ($($ignored:tt)*) => {};
}

macro_rules! twice {
    ($value:expr) => {
        let _guard = Loud("guard");
        println!("{}", $value);
        println!("{}", $value);
    };
}

#[unsugar::unsugar(declares(nothing, twice))]
async fn around_an_await(kept: Loud) -> usize {
    nothing!(kept);
    twice!(kept.0);
    pause().await;
    nothing!(kept);
    twice!(kept.0);
    let _last = Loud("last");
    kept.0.len()
}

fn main() {
    cancel(around_an_await(Loud("kept")), 1);
    println!("{}", run(around_an_await(Loud("kept"))));
}
