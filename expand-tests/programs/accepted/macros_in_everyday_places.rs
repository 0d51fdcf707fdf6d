// Each macro changes or moves a variable that lives across an await.
macro_rules! boxed {
    ($future:expr) => {
        Box::pin($future)
    };
}

macro_rules! cloning {
    ($name:ident => $closure:expr) => {{
        let $name = $name.clone();
        $closure
    }};
}

macro_rules! respond {
    ($sender:expr, $value:expr) => {
        drop(($sender, $value))
    };
}

macro_rules! set {
    ($place:expr, $value:expr) => {
        $place = $value
    };
}

macro_rules! tri {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

macro_rules! need {
    ($option:expr, $($message:tt)*) => {
        match $option {
            Some(value) => value,
            None => return Err(format!($($message)*)),
        }
    };
}

#[unsugar::unsugar]
async fn gives_a_block(values: Vec<Loud>) {
    for value in values {
        pause().await;
        let task = boxed!(async move { later(value).await });
        task.await;
    }
}

#[unsugar::unsugar]
async fn gives_a_closure(mut text: String) -> usize {
    let length = cloning!(text => move || text.len());
    text.push(later('!').await);
    length() + text.len()
}

#[unsugar::unsugar]
async fn moves_two_of_different_scopes(sender: Loud) {
    let value = later(Loud("value")).await;
    respond!(sender, Some(value));
    pause().await;
}

#[unsugar::unsugar]
async fn ends_an_arm() {
    let mut is_done = false;
    loop {
        match is_done {
            false => {
                pause().await;
                set!(is_done, true)
            }
            true => return,
        }
    }
}

#[unsugar::unsugar]
async fn unwraps_what_was_borrowed(result: Result<Loud, Loud>, _other: Loud) -> Result<(), Loud> {
    if result.is_err() {
        pause().await;
    }
    let value = tri!(result);
    later(value).await;
    Ok(())
}

#[unsugar::unsugar]
async fn formats_too(request: (Option<Loud>, Loud, u8)) -> Result<Loud, String> {
    let head = need!(request.0, "no head in {}", request.2);
    later(request.1).await;
    Ok(head)
}

#[unsugar::unsugar]
async fn counts_in_a_closure(counts: &mut (u8, u8)) -> Result<(), String> {
    later(Err("text")).await.map_err(|error| {
        set!(counts.0, counts.0 + 1);
        error.to_uppercase()
    })
}

fn main() {
    let mut counts = (0, 0);
    println!("{:?} {counts:?}", run(counts_in_a_closure(&mut counts)));
    run(gives_a_block(vec![Loud("a"), Loud("b")]));
    println!("{}", run(gives_a_closure("text".into())));
    run(moves_two_of_different_scopes(Loud("sender")));
    run(ends_an_arm());
    for result in [Ok(Loud("ok")), Err(Loud("err"))] {
        println!("{}", run(unwraps_what_was_borrowed(result, Loud("other"))).is_ok());
    }
    for head in [Some(Loud("head")), None] {
        println!("{:?}", run(formats_too((head, Loud("body"), 1))).err());
    }
}
