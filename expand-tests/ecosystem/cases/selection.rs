use crate::harness::*;

#[unsugar]
async fn selected(value: Noisy) -> i32 {
    cfg_select! {
        any() => { missing().await; }
        test => { let kept = pause_with(noisy("kept")).await; }
    }
    cfg_select! {
        test => pause("unit").await,
    };
    cfg_select! {
        any() => missing().await,
        _ => kept.wait().await + value.consume(),
    }
}

fn case_cfg_select(d: &Driver) {
    d.run(selected(noisy("value")));
}

// With nothing chosen, the `match` is the tail.
#[unsugar]
async fn chooses_nothing() {
    let _local = pause_with(noisy("local")).await;
    match noisy("temporary").peek() {
        0 => log("zero"),
        _ => log("more"),
    }
    cfg_select! { any() => { missing(); } _ => {} }
}

fn case_empty_choice(d: &Driver) {
    d.run(chooses_nothing());
}

cases![case_cfg_select, case_empty_choice];
