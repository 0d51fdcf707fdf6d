macro_rules! leave_unless {
    ($condition:expr, $label:lifetime) => {
        if !$condition {
            break $label;
        }
    };
}

#[unsugar::unsugar]
async fn siblings(is_first: bool) {
    if is_first {
        'block: {
            leave_unless!(false, 'block);
            pause().await;
        }
        println!("after the first");
    } else {
        'block: {
            leave_unless!(false, 'block); //~ error: cannot let macros jump to two blocks of one name here
            pause().await;
        }
        println!("after the second");
    }
}

fn main() {
    run(siblings(false));
}
