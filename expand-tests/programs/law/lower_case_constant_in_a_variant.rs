#![allow(non_upper_case_globals)]

#[derive(PartialEq)]
struct Token;

impl Drop for Token {
    fn drop(&mut self) {
        println!("released")
    }
}

const none: Option<Token> = None;

#[unsugar::unsugar]
async fn tests_for_it() {
    if let Some(none) = Some(Some(Token)) { //~ error: let bindings cannot shadow constants
        pause().await;
    } else {
        println!("else");
        pause().await;
    }
}

fn main() {
    run(tests_for_it());
}
