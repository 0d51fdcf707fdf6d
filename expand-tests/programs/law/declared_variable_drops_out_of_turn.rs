macro_rules! guarded {
    ($name:ident) => {
        let $name = Loud("named");
        let _guard = Loud("guard");
    };
}

#[unsugar::unsugar]
async fn before_a_guard() {
    guarded!(value); //~ error: cannot tell when a variable that this macro declares is dropped
    pause().await;
    let _length = value.0.len();
}

fn main() {
    run(before_a_guard());
}
