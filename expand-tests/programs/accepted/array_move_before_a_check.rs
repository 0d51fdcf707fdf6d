// Control goes on after such a macro, so the move reaches the end of the function.
#[macro_use]
mod macros {
    macro_rules! verify { ($condition:expr) => { if !$condition { panic!("failed") } }; }
}

#[unsugar::unsugar]
async fn checks(takes: bool) {
    let row = [Loud("a"), Loud("b"), Loud("c"), Loud("d")];
    if takes {
        let [_, _, _third, _] = row;
        pause().await;
    }
    verify!(1 < 2);
    pause().await;
}

fn main() {
    run(checks(true));
    run(checks(false));
    cancel(checks(true), 2);
    cancel(checks(false), 1);
}
