#[derive(Clone, Copy, Debug)]
struct Id(u64);

macro_rules! borrows { (($($it:expr),*) $(, $first:expr)?) => { ($($first,)? ($(&$it),*),) } }

#[unsugar::unsugar]
async fn held(a: Id, b: Id) -> u64 {
    let ((a, b),) = later(borrows!((a, b))).await; //~ error: cannot borrow value as mutable because it is also borrowed as immutable
    pause().await;
    a.0 + b.0
}

#[unsugar::unsugar]
async fn awaiting(a: Id, b: Id) -> String {
    let mut all = Vec::new();
    all.push(borrows!((a, b), pause().await)); //~ error: cannot borrow value as mutable because it is also borrowed as immutable
    pause().await;
    format!("{all:?}")
}

fn main() {
    println!("{} {}", run(held(Id(1), Id(2))), run(awaiting(Id(1), Id(2))));
}
