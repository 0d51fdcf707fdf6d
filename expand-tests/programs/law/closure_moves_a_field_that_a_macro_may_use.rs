// Only rustc knows which fields the macros use, and so whether the closure takes the others.
macro_rules! first {
    ($all:ident) => {
        println!("{}", $all.0)
    };
}
macro_rules! second {
    ($all:ident . $field:tt) => {
        std::hint::black_box(&$all.1) //~ error: borrow of moved value: `all.1`
    };
}

#[unsugar::unsugar]
async fn given_all(all: (u8, Loud, Loud)) {
    pause().await;
    let make = || {
        first!(all); //~ error: cannot tell how this closure takes the variable apart
        drop(all.1);
    };
    make();
}

#[unsugar::unsugar]
async fn given_another(all: (u8, Loud, Loud)) {
    pause().await;
    let make = || {
        second!(all.0);
        drop(all.1);
    };
    make();
}

fn main() {
    run(given_all((1, Loud("moved"), Loud("left"))));
    run(given_another((1, Loud("moved"), Loud("left"))));
}
