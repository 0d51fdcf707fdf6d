// Each use makes a temporary, which would end with the poll.
#![allow(unused, const_item_mutation)]

struct W(u64);

impl std::ops::Deref for W {
    type Target = u64;
    fn deref(&self) -> &u64 {
        &self.0
    }
}

impl std::ops::DerefMut for W {
    fn deref_mut(&mut self) -> &mut u64 {
        &mut self.0
    }
}

const K: W = W(7);

struct P(u64);

impl std::ops::AddAssign<u64> for P {
    fn add_assign(&mut self, other: u64) {
        println!("{} + {other}", self.0);
        self.0 += other;
    }
}

const TABLE: [P; 2] = [P(7), P(8)];

const BUFFER: [u64; 2] = [1, 2];

#[unsugar::unsugar]
async fn scrutinee() {
    match *K { //~ error: temporary value dropped while borrowed
        ref mut x if later(true).await => println!("{x}"),
        _ => {}
    }
}

#[unsugar::unsugar]
async fn compound() {
    TABLE[0] += later(1).await; //~ error: cannot take address of a temporary
}

#[unsugar::unsugar]
async fn raw_pointer() {
    let pointer = &mut BUFFER as *mut [u64; 2]; //~ error: cannot take address of a temporary
    pause().await;
    println!("{:?}", unsafe { *pointer });
}

fn main() {
    run(scrutinee());
    run(compound());
    run(raw_pointer());
}
