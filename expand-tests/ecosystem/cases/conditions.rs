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

#[unsugar]
async fn in_handlers_and_operands(value: Noisy) -> i32 {
    let (first,) = tokio::join!(async {
        #[cfg(any())]
        missing().await;
        value.wait().await
    });
    tokio::select! {
        second = value.wait() => {
            #[cfg(any())]
            missing().await;
            #[cfg(test)]
            let third = pause_with(noisy("third")).await;
            first + second + third.consume()
        }
    }
}

fn case_cfg_in_select_and_join(d: &Driver) {
    d.run(in_handlers_and_operands(noisy("value")));
}

cases![case_cfg_if, case_cfg_in_select_and_join];
