macro_rules! leave {
    ($label:lifetime) => {
        break $label
    };
}

#[unsugar::unsugar]
async fn skips_a_pattern(leaves: bool) {
    let array = later([Loud("a"), Loud("b"), Loud("c")]).await;
    'block: {
        if leaves {
            leave!('block); //~ error: if a macro jumps to this label
        }
        let [_, _second, _] = array;
    }
    pause().await;
}

fn main() {
    run(skips_a_pattern(true));
}
