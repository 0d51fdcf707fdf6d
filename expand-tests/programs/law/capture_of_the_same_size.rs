// Each closure takes other fields than its names suggest, and has the size that they suggest.
#![allow(unused, non_snake_case)]

macro_rules! first {
    ($s:ident) => {
        println!("{}", name(&$s.a))
    };
}
macro_rules! two {
    ($s:ident) => {
        println!("{} {:?}", name(&$s.a), $s.b)
    };
}
macro_rules! partner {
    ($s:ident . $f:ident) => {
        println!("{}", name(&$s.b))
    };
}
struct Z;
impl Drop for Z {
    fn drop(&mut self) {
        println!("drop z")
    }
}
#[derive(Debug)]
struct T(u8);
impl Drop for T {
    fn drop(&mut self) {
        println!("drop t{}", self.0)
    }
}
struct SZ {
    a: Loud,
    z: Z,
}
struct S3 {
    a: Loud,
    b: T,
    c: T,
}
struct AB {
    a: Loud,
    b: Loud,
}

#[unsugar::unsugar]
async fn no_size() {
    let s = SZ { a: Loud("a"), z: Z };
    later(0).await;
    let c = move || first!(s); //~ error: cannot tell how much of this variable a macro gives the `move` closure
    c();
    later(0).await;
}

#[unsugar::unsugar]
async fn padding() {
    let s = S3 { a: Loud("a"), b: T(1), c: T(2) };
    later(0).await;
    let c = move || two!(s); //~ error: cannot tell how much of this variable a macro gives the `move` closure
    c();
    later(0).await;
}

#[unsugar::unsugar]
async fn dropped_twice() {
    let s = AB { a: Loud("a"), b: Loud("b") };
    later(0).await;
    let c = move || partner!(s.a); //~ error: cannot tell how much of this variable a macro gives the `move` closure
    c();
    later(0).await;
}

fn name(it: &Loud) -> &str {
    it.0
}

fn main() {
    println!("no_size: {:?}", run(no_size()));
    println!("padding: {:?}", run(padding()));
    println!("dropped_twice: {:?}", run(dropped_twice()));
}
