// Control does not go on from the move to the drop, so rustc drops the array in one piece.
fn array() -> [Option<Loud>; 3] {
    [Some(Loud("first")), Some(Loud("second")), Some(Loud("third"))]
}

#[unsugar::unsugar]
async fn before_a_panic(is_bad: bool) {
    let list = array();
    if is_bad {
        let [_, second, _] = list;
        panic!("{}", second.is_some());
    }
    pause().await;
}

#[unsugar::unsugar]
async fn where_if_let_fails() {
    {
        let list = array();
        pause().await;
        if let [first, None, _] = list {
            println!("{}", first.is_some());
        } else {
            return;
        };
    }
    pause().await;
}

#[unsugar::unsugar]
async fn where_let_else_fails() {
    {
        let list = array();
        pause().await;
        let [first, None, _] = list else { return };
        println!("{}", first.is_some());
    }
    pause().await;
}

fn main() {
    run(before_a_panic(false));
    cancel(before_a_panic(false), 1);
    run(where_if_let_fails());
    run(where_let_else_fails());
}
