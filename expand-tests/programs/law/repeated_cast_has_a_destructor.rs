#![allow(non_camel_case_types)]

type f32 = Loud;

#[unsugar::unsugar]
async fn holds() {
    let _list = [Loud("element") as f32; 1]; //~ error: takes a type with the name of a primitive to be `Copy`
    pause().await;
}

fn main() {
    run(holds());
}
