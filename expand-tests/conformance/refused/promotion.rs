// Refused: syntax cannot tell a promoted constant from a temporary.

use crate::harness::*;

#[derive(Debug)]
struct Setting(u64);

async fn pick<'a>(setting: &'a Setting) -> &'a Setting {
    pause("pick").await;
    setting
}

// `&Setting(7)` is promoted to a static, so it outlives its statement and the future.
#[unsugar] //~ error: temporary value
async fn promoted() -> &'static Setting {
    let setting = pick(&Setting(7)).await;
    let filler = [9u64; 4];
    pause("p").await;
    log(filler.len() as u64 + setting.0);
    setting
}

fn case_promoted(d: &Driver) {
    d.run(promoted());
}

cases![case_promoted,];
