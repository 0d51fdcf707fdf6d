use cfg_if::cfg_if;

use crate::harness::*;

// The statements of the branch that holds belong to the block around the call.
#[unsugar]
async fn branches(value: Noisy) -> i32 {
    cfg_if! {
        if #[cfg(any())] {
            let kept = missing().await;
        } else if #[cfg(test)] {
            let kept = pause_with(noisy("kept")).await;
        } else {
            let kept = missing().await;
        }
    }
    cfg_if! {
        if #[cfg(any())] {
            missing().await;
        }
    }
    cfg_if! {
        if #[cfg(any())] {
            missing().await
        } else {
            kept.wait().await + value.consume()
        }
    }
}

fn case_cfg_if(d: &Driver) {
    d.run(branches(noisy("value")));
}

cases![case_cfg_if];
