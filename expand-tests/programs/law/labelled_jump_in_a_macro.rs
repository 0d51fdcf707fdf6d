// The jump skips a move or an assignment, so the variable needs a flag.
macro_rules! same {
    ($code:expr) => {
        $code
    };
}

macro_rules! leave_unless {
    ($condition:expr, $label:lifetime) => {
        if !$condition {
            break $label;
        }
    };
}

#[unsugar::unsugar]
async fn skips_a_move(leaves: bool) {
    let value = Loud("moved");
    'block: {
        same!(if leaves {
            break 'block;
        });
        drop(value);
    }
    pause().await;
}

#[unsugar::unsugar]
async fn is_given_the_label(stays: bool) {
    let _value;
    'outer: loop {
        loop {
            leave_unless!(stays, 'outer);
            break;
        }
        _value = Loud("assigned");
        break;
    }
    pause().await;
}

#[unsugar::unsugar]
async fn has_the_label_in_its_rules(leaves: bool) {
    let _value;
    'block: {
        macro_rules! leave {
            () => {
                if leaves {
                    break 'block;
                }
            };
        }
        leave!();
        _value = Loud("assigned");
    }
    pause().await;
}

fn main() {
    for flag in [false, true] {
        run(skips_a_move(flag));
        run(is_given_the_label(flag));
        run(has_the_label_in_its_rules(flag));
    }
}
