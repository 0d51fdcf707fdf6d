// A closure drops its captures in the order in which the expansion names them.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

macro_rules! note {
    ($($t:tt)*) => {
        ()
    };
}
macro_rules! show {
    ($a:expr, $b:expr) => {
        println!("{} {}", $a.0, $b.0)
    };
}

#[unsugar::unsugar]
async fn silent() {
    let (a, b) = (Loud("a"), Loud("b"));
    pause().await;
    let _job = || {
        note!("{}", b.0); //~ error: cannot tell in which order this closure drops what it moves
        drop(a);
        drop(b);
    };
}

#[unsugar::unsugar]
async fn both() {
    let (a, b) = (Loud("a2"), Loud("b2"));
    pause().await;
    let _job = || {
        show!(a, b); //~ error: cannot tell in which order this closure drops what it moves
        drop(a);
        drop(b);
    };
}

fn main() {
    run(silent());
    run(both());
}
