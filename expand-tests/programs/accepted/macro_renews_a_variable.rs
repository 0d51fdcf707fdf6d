// The macro uses up the variable to which its value is assigned.
macro_rules! tri {
    ($result:expr) => {
        match (Loud("temporary").0, $result) {
            (_, Ok(value)) => value,
            (_, Err(error)) => return Err(error),
        }
    };
}

fn step(old: Loud, round: u8, last: u8) -> Result<Loud, u8> {
    println!("step after {}", old.0);
    if round == last { Err(round) } else { Ok(Loud("next")) }
}

#[unsugar::unsugar]
async fn renewed(last: u8) -> Result<&'static str, u8> {
    let _earlier = Loud("earlier");
    let mut state = Loud("first");
    let _later = Loud("later");
    pause().await;
    state = tri!(step(state, 0, last));
    for round in 1..3 {
        let _inner = Loud("inner");
        pause().await;
        state = tri!(step(state, round, last));
    }
    Ok(state.0)
}

/// Here it is only copied.
#[unsugar::unsugar]
async fn counted(start: u8) -> Result<u8, u8> {
    let mut count = later(start).await;
    while count < 3 {
        count = tri!(u8::checked_add(count, 1).ok_or(0));
        pause().await;
    }
    Ok(count)
}

macro_rules! get {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => continue,
        }
    };
}

#[unsugar::unsugar]
async fn skipped() -> u8 {
    let mut count = later(253).await;
    for _ in 0..4 {
        pause().await;
        count = get!(u8::checked_add(count, 1));
    }
    count
}

fn main() {
    println!("{}", run(skipped()));
    for last in 0..4 {
        println!("{:?}", run(renewed(last)));
        (1..4).for_each(|polls| cancel(renewed(last), polls));
    }
    println!("{:?}", run(counted(1)));
}
