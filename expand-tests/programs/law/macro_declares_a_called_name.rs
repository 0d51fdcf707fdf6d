// The macro binds the name that it has before parentheses.
#![allow(unused)]

macro_rules! define {
    ($name:ident($argument:ident) => $value:expr) => {
        let _guard = Loud("guard");
        let $name = |$argument: u32| $value;
    };
}

fn scale(n: u32) -> u32 {
    n
}

#[unsugar::unsugar(declares(define))]
async fn f() {
    define!(scale(n) => n * 2); //~ error: imports cannot refer to local variables
    pause().await;
    println!("{}", scale(4));
}

fn main() {
    run(f());
}
