// The variable seems to be passed on, and only a field is.
#![allow(unused, non_upper_case_globals, non_camel_case_types, const_item_mutation)]

macro_rules! call {
    ($f:ident($e:expr)) => {
        $f($e.0)
    };
}

#[unsugar::unsugar]
async fn f() {
    let pair = (Loud("first"), Loud("second"));
    let _ = size_of_val(&pair);
    pause().await;
    call!(drop(pair)); //~ error: cannot give this variable to a macro that borrows it or may leave some of it
    println!("end");
}

fn main() {
    run(f());
}
