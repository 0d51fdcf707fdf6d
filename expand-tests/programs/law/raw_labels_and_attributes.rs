macro_rules! leave_unless {
    ($condition:expr, $label:lifetime) => {
        if !$condition {
            break $label;
        }
    };
}

#[rustfmt::skip]
#[unsugar::unsugar]
async fn given_to_a_macro() {
    let value = Loud("kept");
    'block: {
        leave_unless!(false, 'r#block);
        drop(value);
    }
    pause().await;
}

#[rustfmt::skip]
#[unsugar::unsugar]
async fn spelled_two_ways() {
    'r#outer: loop {
        loop {
            pause().await;
            break 'outer;
        }
    }
}

#[unsugar::unsugar]
async fn switches_off() {
    #[r#cfg(any())]
    println!("is off");
    pause().await;
}

fn main() {
    run(given_to_a_macro());
    run(spelled_two_ways());
    run(switches_off());
}
