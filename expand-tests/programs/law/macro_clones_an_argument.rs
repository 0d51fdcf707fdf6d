// The variable seems to be passed on, and is only borrowed.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

macro_rules! retry { ($f:ident($($a:expr),*).await) => { $f($($a.clone()),*).await }; }
async fn send(_: std::rc::Rc<Loud>) {
    pause().await
}

#[unsugar::unsugar]
async fn f() {
    let lease = std::rc::Rc::new(Loud("lease"));
    retry!(send(lease).await); //~ error: cannot give this variable to a macro that borrows it or may leave some of it
    println!("end");
}

fn main() {
    run(f());
}
