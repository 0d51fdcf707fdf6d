// Each binding that the attribute cannot see would drop with the pair.
#![allow(unused, non_snake_case)]

macro_rules! some {
    ($p:pat) => {
        Some($p)
    };
}

#[unsugar::unsugar]
async fn by_macro() {
    let pair = (Some(Loud("a")), Loud("b"));
    later(0).await;
    match pair {
        (some!(x), s) => println!("arm"), //~ error: variable `x` is not bound in all patterns
        _ => {}
    }
    println!("end");
}

#[unsugar::unsugar]
async fn by_macro_stored() {
    let pair = (Some(Loud("a")), Loud("b"));
    later(0).await;
    match pair {
        (some!(_x), s) => { //~ error: variable `_x` is not bound in all patterns
            later(0).await;
        }
        _ => {}
    }
    println!("end");
}

#[unsugar::unsugar]
async fn capitalised() {
    let pair = (Some(Loud("a")), Loud("b"));
    later(0).await;
    match pair {
        (Some(X), s) => println!("arm"), //~ error: unresolved import `X`
        _ => {}
    }
    println!("end");
}

fn main() {
    println!("by_macro: {:?}", run(by_macro()));
    println!("by_macro_stored: {:?}", run(by_macro_stored()));
    println!("capitalised: {:?}", run(capitalised()));
}
