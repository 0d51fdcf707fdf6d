macro_rules! leave_unless {
    ($condition:expr, $label:lifetime) => {
        if !$condition {
            break $label;
        }
    };
}

macro_rules! twice {
    ($value:expr) => {
        println!("{}", $value);
        println!("{}", $value);
    };
}

macro_rules! debug {
    ($($tokens:tt)*) => {};
}

macro_rules! number {
    () => {
        1
    };
}

struct User {
    name: u8,
}

#[unsugar::unsugar]
async fn leaves_the_tail() {
    'block: {
        pause().await;
        leave_unless!(false, 'block);
        println!("not reached");
    }
}

#[unsugar::unsugar]
async fn names_a_field(name: u8) {
    pause().await;
    debug!("resumed");
    let user = User { name };
    twice!(user.name);
}

#[unsugar::unsugar]
async fn hides_a_macro_in_a_block(value: u8) -> u8 {
    pause().await;
    let inner = {
        macro_rules! number {
            () => {
                value
            };
        }
        number!()
    };
    inner + number!()
}

#[unsugar::unsugar]
async fn asserts_with_its_macro(list: Vec<u8>) {
    macro_rules! size {
        () => {
            list.len()
        };
    }
    pause().await;
    assert!(size!() > 0);
    [1, 2].iter().for_each(|it| {
        twice!(it);
    });
}

fn main() {
    run(leaves_the_tail());
    run(names_a_field(1));
    println!("{}", run(hides_a_macro_in_a_block(5)));
    run(asserts_with_its_macro(vec![1]));
}
