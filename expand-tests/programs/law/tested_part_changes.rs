// What the pattern has tested is something else by the time that the rest drops.
#![allow(dead_code)]

const LIMIT: u8 = 1;

#[unsugar::unsugar]
async fn is_taken() {
    let mut all = (Some(1), Loud("bound"), Loud("left"));
    if let (Some(_number), _bound, _) = all {
        all.0.take();
        pause().await;
    }
}

#[unsugar::unsugar]
async fn is_added_to() {
    let mut all = (Loud("bound"), Loud("left"), 1);
    if let (_bound, _, 1 | 2) = all {
        all.2 += 10;
        pause().await;
    }
}

#[unsugar::unsugar]
async fn chose_the_alternative() {
    let mut all = (Loud("first"), Loud("second"), true);
    let ((_bound, _, ref mut flag @ true) | (_, _bound, ref mut flag @ false)) = all;
    *flag ^= true;
    pause().await;
}

#[unsugar::unsugar]
async fn is_behind_a_reference() {
    let mut option = Box::new(Some(1));
    let all = (&*option, Loud("bound"), Loud("left"));
    pause().await;
    if let (Some(_), _bound, _) = all {}
    *option = None;
    pause().await;
}

#[unsugar::unsugar]
async fn names_an_inner_constant() {
    let all = (Loud("bound"), Loud("left"), 2);
    pause().await;
    {
        const LIMIT: u8 = 2;
        if let (_bound, _, LIMIT | 9) = all {}
    }
    pause().await;
}

fn main() {
    run(is_taken());
    run(is_added_to());
    run(chose_the_alternative());
    run(is_behind_a_reference());
    run(names_an_inner_constant());
}
