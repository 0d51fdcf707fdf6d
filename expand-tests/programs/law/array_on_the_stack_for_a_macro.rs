macro_rules! give_back_unless {
    ($ok:expr, $v:expr) => {
        if !$ok {
            return Err($v);
        }
    };
}

fn ok() -> bool {
    panic!("no")
}

#[unsugar::unsugar]
async fn f() -> Result<(), [Loud; 3]> {
    let all = [Loud("a"), Loud("b"), Loud("c")]; //~ error: cannot keep the order in which rustc drops what is left of this array
    pause().await;
    give_back_unless!(ok(), all);
    let [first, ..] = all;
    pause().await;
    drop(first);
    Ok(())
}

fn main() {
    print_panics();
    let _ = std::panic::catch_unwind(|| run(f()));
}
