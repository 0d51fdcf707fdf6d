// Two names in the patterns do not show that it is an enum, of which a closure would take all.
struct Pair {
    first: Loud,
    _second: Loud,
}

type Alias = Pair;

#[unsugar::unsugar]
async fn in_a_closure(pair: Pair, takes: bool) {
    pause().await;
    let closure = move || match pair {
        Pair { first, .. } if takes => drop(first),
        Alias { .. } => {}
    };
    closure();
    pause().await;
    println!("end");
}

fn main() {
    for takes in [false, true] {
        run(in_a_closure(Pair { first: Loud("first"), _second: Loud("second") }, takes));
    }
}
