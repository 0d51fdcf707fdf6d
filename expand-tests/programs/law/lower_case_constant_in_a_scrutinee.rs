// It has a destructor, and so must last to the end of the arm.
#![allow(unused, non_upper_case_globals)]

struct D;
impl Drop for D {
    fn drop(&mut self) {
        println!("drop D")
    }
}
const lower: D = D;

#[unsugar::unsugar]
async fn a() {
    match (lower, 1) { //~ error: temporary value dropped while borrowed
        (_, ..) => {
            pause().await;
            println!("arm")
        }
    }
}

fn main() {
    run(a());
}
