use std::{cell::Cell, fmt::Debug};

struct C<'a>(Cell<&'a dyn Debug>, u64);

impl Debug for C<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "C{}", self.1)
    }
}

impl<'a> C<'a> {
    fn set(&self, v: &'a dyn Debug) {
        self.0.set(v)
    }
}

impl<'a, 'b> std::ops::Index<usize> for &'b mut C<'a> {
    type Output = Self;
    fn index(&self, _: usize) -> &Self {
        self
    }
}

fn label(_: &str) -> &'static dyn Debug {
    &"label"
}

#[unsugar::unsugar]
async fn f() -> String {
    let mut o = C(Cell::new(&1u8), 7);
    let c = &mut o;
    {
        pause().await;
        let text = String::from("t");
        c.set(label(&text));
        c.set(&c[0])
    }
    pause().await;
    format!("{:?}", c.0.get())
}

fn main() {
    println!("{}", run(f()));
}
