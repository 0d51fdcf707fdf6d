use std::cell::Cell;

struct Number(u64);

impl std::ops::Index<usize> for &mut Number {
    type Output = Self;

    fn index(&self, _: usize) -> &Self {
        self
    }
}

#[unsugar::unsugar]
async fn f() -> u64 {
    let (mut one, mut seven) = (Number(1), Number(7));
    let first = &mut one;
    let second = &mut seven;
    let kept = Cell::new(&first);
    pause().await;
    kept.set(&second[0]); //~ error: temporary value dropped while borrowed
    later([5_u64; 8]).await;
    kept.get().0
}

fn main() {
    println!("{}", run(f()));
}
