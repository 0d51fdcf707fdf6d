// Whether the move reaches the array's drop depends on the type of `exit`, and on what the macro does.
#[unsugar::unsugar]
async fn leaves(is_bad: bool) {
    let list = [Loud("first"), Loud("second"), Loud("third")]; //~ error: cannot keep the order in which rustc drops
    if is_bad {
        let [first, ..] = list;
        std::process::exit(first.0.len() as i32);
    }
    pause().await;
}

macro_rules! bail {
    ($why:expr) => {
        return println!("{}", $why)
    };
}

#[unsugar::unsugar]
async fn bails(is_bad: bool) {
    let list = [Loud("first"), Loud("second"), Loud("third")]; //~ error: cannot keep the order in which rustc drops
    if is_bad {
        let [_first, ..] = list;
        bail!("bad");
    }
    pause().await;
}

fn main() {
    run(leaves(false));
    run(bails(false));
}
