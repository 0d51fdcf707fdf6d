// The closure takes just what the macro names.
macro_rules! show {
    ($value:expr) => {
        println!("{}", name(&$value))
    };
}

struct Both {
    first: Loud,
    second: Loud,
}

fn name(it: &Loud) -> &str {
    it.0
}

#[unsugar::unsugar]
async fn takes(whole: Loud, both: Both, other: Loud) {
    pause().await;
    let all = move || {
        show!(whole);
        show!(other);
    };
    let field = move || show!(both.first);
    pause().await;
    all();
    field();
    later(name(&both.second)).await;
}

fn main() {
    for polls in 0..5 {
        let both = Both { first: Loud("first"), second: Loud("second") };
        cancel(takes(Loud("whole"), both, Loud("other")), polls);
    }
}
