use std::mem::size_of as width_of;

const SEVEN: u64 = 7;

macro_rules! pass {
    ($it:expr) => {
        $it
    };
}
macro_rules! bump {
    ($list:expr, $it:expr) => {{
        $list.push(2);
        $it
    }};
}

#[unsugar::unsugar]
async fn held() -> &'static [u64; 2] {
    let promoted = &[SEVEN + 1, [SEVEN, SEVEN][1]]; //~ error: temporary value dropped while borrowed
    later(pass!(promoted)).await
}

#[unsugar::unsugar]
async fn awaiting() -> &'static usize {
    let promoted = &width_of::<u64>(); //~ error: temporary value dropped while borrowed
    pass!(later(promoted).await)
}

#[unsugar::unsugar]
async fn lent() -> &'static [u64; 2] {
    let promoted = &[SEVEN + 1, [SEVEN, SEVEN][1]];
    let mut list = vec![1];
    pause().await;
    let same = bump!(list, promoted);
    same //~ error: cannot return value referencing temporary value
}

macro_rules! leave {
    ($count:ident, $it:expr) => {{
        $count += 1;
        if $count > 0 {
            return $it;
        }
    }};
}

#[unsugar::unsugar]
async fn returned() -> &'static [u64; 2] {
    let promoted = &[SEVEN + 1, [SEVEN, SEVEN][1]];
    let mut count = 0;
    pause().await;
    leave!(count, promoted); //~ error: cannot return value referencing temporary value
    &[1, 1]
}

#[unsugar::unsugar]
async fn of_closures() -> &'static [fn() -> u64; 2] {
    let table: &[fn() -> u64; 2] = &[|| 1, || 2]; //~ error: temporary value dropped while borrowed
    later(pass!(table)).await
}

#[unsugar::unsugar]
async fn of_one_arm(flag: bool) -> &'static u64 {
    let promoted = &match flag { //~ error: temporary value dropped while borrowed
        true => SEVEN + 1,
        false => return &0,
    };
    later(pass!(promoted)).await
}

#[unsugar::unsugar]
async fn of_one_branch(flag: bool) -> &'static u64 {
    let promoted = &if flag { SEVEN + 1 } else { return &0 }; //~ error: temporary value dropped while borrowed
    later(pass!(promoted)).await
}

fn main() {
    println!("{} {}", run(of_one_arm(true)), run(of_one_branch(true)));
    println!("{:?} {}", run(returned()), run(of_closures())[1]());
    println!("{:?} {} {:?}", run(held()), run(awaiting()), run(lent()));
}
