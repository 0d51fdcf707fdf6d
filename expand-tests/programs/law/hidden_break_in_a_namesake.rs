// These names suggest macros that return, or do not leave at all.
#![allow(unused_assignments)]

macro_rules! ensure {
    ($condition:expr) => {
        if !$condition {
            break;
        }
    };
}

macro_rules! warn {
    ($condition:expr) => {
        ensure!($condition)
    };
}

macro_rules! same {
    ($code:expr) => {
        $code
    };
}

#[unsugar::unsugar]
async fn skips_a_refill() {
    let mut value = Box::new(Loud("first"));
    loop {
        drop(value);
        ensure!(false);
        value = Box::new(Loud("second"));
        break;
    }
    pause().await;
}

#[unsugar::unsugar]
async fn skips_a_move() {
    let value = Loud("kept");
    loop {
        warn!(false);
        drop(value);
        break;
    }
    pause().await;
}

#[unsugar::unsugar]
async fn skips_an_await() {
    loop {
        same!(());
        let _value = Loud("inner");
        ensure!(false);
        pause().await;
    }
    println!("out");
    pause().await;
}

#[unsugar::unsugar]
async fn beside_an_array() {
    let mut value = Box::new(Loud("first"));
    loop {
        drop(value);
        same!(ensure!(false));
        value = Box::new(Loud("second"));
        break;
    }
    let pair = [Loud("left"), Loud("right")];
    let [_left, _] = pair;
    pause().await;
}

fn main() {
    run(skips_a_refill());
    run(skips_a_move());
    run(skips_an_await());
    run(beside_an_array());
}
