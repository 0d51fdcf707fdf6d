// rustc promotes each of these values, of which the result borrows a part.
#![allow(unused, non_camel_case_types)]

#[derive(Clone, Copy)]
struct P(u64);

impl P {
    fn me(&self, _: u8) -> &P {
        self
    }
}

struct wrap(P);

impl wrap {
    fn clone(&self) -> &P {
        &self.0
    }
}

macro_rules! width {
    ($name:ident) => {
        7
    };
}

#[unsugar::unsugar]
async fn cloned() -> &'static P {
    (wrap(P(1)).clone(), later(0).await).0 //~ error: cannot return value referencing temporary value
}

#[unsugar::unsugar]
async fn element() -> &'static P {
    [P(1), P(2)][..].get(later(0).await).unwrap() //~ error: cannot return value referencing temporary value
}

#[unsugar::unsugar]
async fn scrutinee() -> &'static P {
    match [P(1), P(2)][0] {
        ref x if later(true).await => x, //~ error: cannot return value referencing temporary value
        _ => &P(0),
    }
}

#[unsugar::unsugar]
async fn from_a_macro() -> &'static P {
    let x = 1;
    P(width!(x)).me(later(0).await) //~ error: cannot return value referencing temporary value
}

#[unsugar::unsugar]
async fn in_a_guard() -> &'static P {
    let mut kept = &P(0);
    match (P(1), 2) {
        (x, _)
            if {
                kept = &x;
                later(true).await
            } => {}
        _ => {}
    }
    kept //~ error: cannot return value referencing temporary value
}

#[unsugar::unsugar]
async fn beside_an_assignment() -> &'static P {
    let mut n = 0;
    ((P(1), n = 1).0.me(0), later(0).await).0 //~ error: cannot return value referencing temporary value
}

#[unsugar::unsugar]
async fn beside_ref_mut() -> &'static P {
    match Some(P(1)) {
        Some(ref x) => {
            pause().await;
            x //~ error: cannot return value referencing temporary value
        }
        ref mut _other => &P(0), //~ error: cannot borrow data in a `&` reference as mutable
    }
}

fn main() {
    println!("{}", run(cloned()).0);
    println!("{}", run(element()).0);
    println!("{}", run(scrutinee()).0);
    println!("{}", run(from_a_macro()).0);
    println!("{}", run(in_a_guard()).0);
    println!("{}", run(beside_an_assignment()).0);
    println!("{}", run(beside_ref_mut()).0);
}
