// Whether the move reaches the array's drop depends on the type of `exit`.
#[unsugar::unsugar]
async fn leaves(is_bad: bool) {
    let list = [Loud("first"), Loud("second"), Loud("third")]; //~ error: cannot keep the order in which rustc drops
    if is_bad {
        let [first, ..] = list;
        std::process::exit(first.0.len() as i32);
    }
    pause().await;
}

fn main() {
    run(leaves(false));
}
