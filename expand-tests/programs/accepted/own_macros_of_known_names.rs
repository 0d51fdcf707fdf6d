macro_rules! assert {
    ($condition:expr) => {
        if !$condition {
            return Err(stringify!($condition));
        }
    };
}

macro_rules! unreachable {
    () => {
        return Err("unreachable")
    };
}

#[unsugar::unsugar(own(assert, unreachable))]
async fn check(value: Loud, number: u8) -> Result<Loud, &'static str> {
    pause().await;
    assert!(value.0 != "bad");
    match later(number).await {
        0 => unreachable!(),
        _ => Ok(value),
    }
}

fn main() {
    for (name, number) in [("bad", 1), ("good", 0), ("good", 1)] {
        println!("{:?}", run(check(Loud(name), number)).map(|it| it.0));
    }
}
