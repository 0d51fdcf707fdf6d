// Natively it drops first to last at the `break`, and last to first at the `continue`.
#[unsugar::unsugar]
async fn chooses(is_early: bool) {
    for _ in 0..2 {
        pause().await;
        match [Loud("first"), Loud("second")] { //~ error: cannot keep the order in which this value drops
            _ if is_early => break,
            [_, _second] => continue,
        }
    }
}

fn main() { run(chooses(true)) }
