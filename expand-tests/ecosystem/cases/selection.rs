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

cases![case_cfg_select];
