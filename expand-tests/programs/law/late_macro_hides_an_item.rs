// Natively an item that a macro makes is in scope before the await too.
#![allow(dead_code)]

const LIMIT: u8 = 1;

fn helper() -> u8 {
    1
}

// In a module, the file's text gives no hint of what is in scope.
#[macro_use]
mod macros {
    macro_rules! constant {
        ($name:ident) => {
            const $name: u8 = 2;
        };
    }

    macro_rules! function {
        ($value:literal) => {
            fn helper() -> u8 {
                $value
            }
        };
    }
}

#[unsugar::unsugar]
async fn formatted() {
    println!("{LIMIT}"); //~ error: E0659
    pause().await;
    constant!(LIMIT);
}

#[unsugar::unsugar]
async fn as_an_argument() {
    assert_eq!(2, LIMIT); //~ error: E0659
    pause().await;
    constant!(LIMIT);
}

#[unsugar::unsugar]
async fn as_a_pattern() {
    if let LIMIT = 2 { //~ error: E0659
        println!("two");
    }
    pause().await;
    constant!(LIMIT);
}

struct Owner;

impl Owner {
    #[unsugar::unsugar]
    async fn lone(&self) {
        println!("{}", helper()); //~ error: E0659
        pause().await;
        function!(2);
    }
}

fn main() {
    run(formatted());
    run(as_an_argument());
    run(as_a_pattern());
    run(Owner.lone());
}
