// The macro sees nothing but the field, so the closure takes no more.
macro_rules! show {
    ($value:expr) => {
        println!("{}", $value)
    };
}

struct Both {
    moved: Loud,
    _left: Loud,
}

#[unsugar::unsugar]
async fn same_field(all: Both) {
    pause().await;
    let make = || {
        show!(all.moved.0);
        drop(all.moved);
    };
    make();
    pause().await;
}

fn main() {
    run(same_field(Both { moved: Loud("moved"), _left: Loud("left") }))
}
