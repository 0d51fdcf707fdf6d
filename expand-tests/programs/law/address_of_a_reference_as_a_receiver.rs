// The method borrows the variable itself.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

trait Address {
    fn address(&self) -> usize {
        self as *const Self as *const () as usize
    }
}

impl<T> Address for T {}

#[unsugar::unsugar]
async fn f() {
    let s: &str = "a";
    let before = Address::address(&s);
    pause().await;
    println!("{}", s.address() == before);
}

fn main() {
    run(f());
}
