// The receiver is found before the macro in its argument replaces the field.
#![allow(unused, non_snake_case)]

macro_rules! set {
    ($e:expr, $v:expr) => {
        $e = $v
    };
}
struct H<'a> {
    r: &'a mut Vec<u8>,
}

#[unsugar::unsugar]
async fn owned() -> [Vec<u8>; 2] {
    let (mut a, mut b) = (vec![], vec![]);
    let mut h = H { r: &mut a };
    let o = &mut b;
    h.r.push({
        set!(h.r, o);
        later(1).await
    });
    [a, b]
}

#[unsugar::unsugar]
async fn borrowed() -> [Vec<u8>; 2] {
    let (mut a, mut b) = (vec![], vec![]);
    let mut g = H { r: &mut a };
    let h = &mut g;
    let o = &mut b;
    h.r.push({
        set!(h.r, o);
        later(1).await
    });
    [a, b]
}

struct Sum(u8);
impl std::ops::AddAssign<u8> for Sum {
    fn add_assign(&mut self, more: u8) {
        self.0 += more
    }
}
macro_rules! aim {
    ($pair:ident, $at:expr) => {
        $pair.0 = $at
    };
}

#[unsugar::unsugar]
async fn compound() -> [u8; 2] {
    let (mut a, mut b) = (Sum(0), Sum(0));
    let pair = &mut (&mut a,);
    let other = &mut b;
    *pair.0 += {
        aim!(pair, other);
        later(1).await
    };
    [a.0, b.0]
}

fn main() {
    println!("compound: {:?}", run(compound()));
    println!("owned: {:?}", run(owned()));
    println!("borrowed: {:?}", run(borrowed()));
}
