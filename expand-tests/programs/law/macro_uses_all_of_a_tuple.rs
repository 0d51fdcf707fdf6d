// Natively each closure takes the whole tuple.
macro_rules! whole {
    ($all:ident . $field:tt) => {
        std::hint::black_box((&$all.$field, &$all)) //~ error: borrow of partially moved value: `all`
    };
}
macro_rules! only_whole {
    ($all:ident . $field:tt) => {
        std::hint::black_box(&$all) //~ error: borrow of partially moved value: `all`
    };
}

#[unsugar::unsugar]
async fn beside_the_moved(all: (u8, Loud, Loud)) {
    pause().await;
    let job = || {
        whole!(all.0);
        drop(all.1);
    };
    job();
}

#[unsugar::unsugar]
async fn given_the_moved(all: (u8, Loud, Loud)) {
    pause().await;
    let job = || {
        only_whole!(all.1);
        drop(all.1);
    };
    job();
}

fn main() {
    run(beside_the_moved((1, Loud("moved"), Loud("left"))));
    run(given_the_moved((1, Loud("moved"), Loud("left"))));
}
