// rustc makes a constant only once it has the place, so a cancelled future drops none.
#![allow(unused, non_upper_case_globals)]

const C: Loud = Loud("const");

#[unsugar::unsugar]
async fn f() {
    let mut v = [Loud("old")];
    v[later(0).await] = C; //~ error: temporary value dropped while borrowed
}

#[unsugar::unsugar]
async fn g() {
    let mut v = [[Loud("old"), Loud("old2")]];
    v[later(0).await] = [C; 2]; //~ error: temporary value dropped while borrowed
}

fn main() {
    cancel(f(), 1);
    cancel(g(), 1);
}
