fn helper() -> u8 {
    1
}

macro_rules! bind {
    ($name:ident, $value:expr) => {
        println!("bind");
        let $name = move || $value;
    };
}
macro_rules! append {
    ($text:expr) => {
        use std::fmt::Write; //~ error: the name `Write` is defined multiple times
        write!($text, "a").unwrap();
    };
}

#[unsugar::unsugar]
async fn by_a_variable(number: u8) -> u8 {
    pause().await;
    bind!(helper, number);
    helper() //~ error: imports cannot refer to local variables
}

#[unsugar::unsugar]
async fn by_an_import() -> String {
    let mut text = String::new();
    append!(text);
    later(text).await
}

mod other {
    pub const LIMIT: u8 = 2;
}

const LIMIT: u8 = 1;

// In a module, the file's text gives no hint of what is in scope.
#[macro_use]
mod macros {
    macro_rules! import {
        () => {
            use other::*; //~ error: cannot let this macro import a name
        };
    }
}

#[unsugar::unsugar]
async fn by_a_glob() -> u8 {
    import!();
    later(LIMIT).await
}

fn main() {
    println!("{LIMIT} {}", run(by_a_glob()));
    println!("{} {} {}", helper(), run(by_a_variable(2)), run(by_an_import()));
}
