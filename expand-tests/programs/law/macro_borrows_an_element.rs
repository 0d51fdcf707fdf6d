// As `json!` does, it takes the list apart, and moves nothing.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

macro_rules! json { ([$($e:expr),*]) => { vec![$(name(&$e)),*] }; }
fn name(it: &Loud) -> &'static str {
    it.0
}

#[unsugar::unsugar]
async fn f() {
    let permit = Loud("permit");
    later(json!([permit])).await;
    println!("end");
}

#[unsugar::unsugar]
async fn awaits_inside() {
    let a = Loud("a");
    let body = json!([a, later(Loud("b")).await]);
    println!("{body:?}");
    pause().await;
    println!("end");
}

fn main() {
    run(awaits_inside());
    run(f());
}
