macro_rules! consume {
    ($value:expr) => {{
        let value = $value;
        value.0.len()
    }};
}

macro_rules! consume_if {
    ($test:expr, $value:expr) => {
        if $test {
            drop($value);
        }
    };
}

macro_rules! bump {
    ($count:expr) => {{
        $count += 1;
        $count
    }};
}

#[unsugar::unsugar]
async fn whole(first: Loud) -> usize {
    let second = Loud("second");
    pause().await;
    let length = consume!(first);
    pause().await;
    let sum = length + consume!(second);
    later(sum).await
}

#[unsugar::unsugar]
async fn sometimes(gives: bool) {
    let _before = Loud("before");
    let given = Loud("given");
    let _after = Loud("after");
    pause().await;
    consume_if!(gives, given);
    pause().await;
}

#[unsugar::unsugar]
async fn in_part() -> usize {
    let pair = (Loud("moved"), Loud("left"));
    let _after = Loud("after");
    pause().await;
    let length = consume!(pair.0);
    later(length).await
}

#[unsugar::unsugar]
async fn changes() -> i32 {
    let mut count = later(0).await;
    let first = bump!(count);
    if bump!(count) > 1 {
        pause().await;
    }
    let sum = first + bump!(count);
    later(sum).await + count
}

fn main() {
    for polls in 1..4 {
        cancel(whole(Loud("first")), polls);
        cancel(sometimes(true), polls);
        cancel(sometimes(false), polls);
        cancel(in_part(), polls);
    }
    println!("{} {}", run(whole(Loud("first"))), run(changes()));
}
