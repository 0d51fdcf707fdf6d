macro_rules! boxed {
    ($value:ident) => {
        Box::new($value)
    };
}

macro_rules! ok {
    ($value:expr) => {
        Ok($value)
    };
}

macro_rules! borrow {
    ($value:expr) => {
        &$value
    };
}

macro_rules! length_of {
    ($value:expr) => {
        async { later($value.0.len()).await }
    };
}

macro_rules! push {
    ($list:expr, $value:expr) => {
        $list.push($value)
    };
}

macro_rules! pair {
    ($key:expr => $value:expr) => {
        ($key, $value)
    };
}

/// It has a temporary, and may leave before it gets to the value.
macro_rules! unless {
    ($is_early:expr, $exit:expr, $value:expr) => {
        (
            Loud("temporary").0,
            if $is_early {
                $exit
            },
            $value,
        )
    };
}

macro_rules! fail_if {
    ($test:expr, $error:expr) => {
        if $test {
            return Err($error);
        }
    };
}

#[unsugar::unsugar]
async fn before_an_await(_first: Loud, value: Loud, _last: Loud) -> Box<Loud> {
    let _later = Loud("later");
    println!("{}", later(&value).await.0);
    later(boxed!(value)).await
}

#[unsugar::unsugar]
async fn only_borrowed() -> usize {
    let (value, _later) = (Loud("value"), Loud("later"));
    later(borrow!(value)).await.0.len()
}

#[unsugar::unsugar]
async fn borrowed_by_a_block() {
    for value in [Loud("value")] {
        length_of!(value).await;
    }
}

#[unsugar::unsugar]
async fn as_the_tail() -> Result<Loud, ()> {
    let (_earlier, value) = (Loud("earlier"), Loud("value"));
    pause().await;
    let _on_the_stack = Loud("on the stack");
    ok!(value)
}

#[unsugar::unsugar]
async fn returning(_argument: Loud, is_early: bool) -> Option<Loud> {
    let (_earlier, value, _later) = (Loud("earlier"), Loud("value"), Loud("later"));
    Some(later((Loud("operand"), unless!(is_early, return None, value))).await.1.2)
}

fn third<A, B, C>((_, _, third): (A, B, C)) -> C {
    third
}

#[unsugar::unsugar]
async fn panicking(is_early: bool) -> Option<Loud> {
    let (_earlier, value, _later) = (Loud("earlier"), Loud("value"), Loud("later"));
    pause().await;
    return Some(unless!(is_early, panic!("early"), value)).map(third);
}

#[unsugar::unsugar]
async fn jumping() {
    for (skips, stops) in [(true, false), (false, false), (false, true)] {
        let (first, second, _later) = (Loud("first"), Loud("second"), Loud("later"));
        later((Loud("operand"), unless!(skips, continue, first))).await;
        later(unless!(stops, break, second)).await;
    }
}

#[unsugar::unsugar]
async fn beside_a_change() -> Vec<Loud> {
    let mut kept = Vec::new();
    for value in [Loud(""), Loud("named")] {
        let _later = Loud("later");
        if !later(&value).await.0.is_empty() {
            push!(kept, value);
        }
        pause().await;
    }
    kept
}

#[unsugar::unsugar]
async fn after_a_length(key: String, value: String) -> (String, String) {
    let length = key.len() + value.len();
    later(length).await;
    let pair = pair!(key => value);
    later(pair).await
}

#[unsugar::unsugar]
async fn only_on_the_way_out(error: Loud) -> Result<(), Loud> {
    let length = later(&error).await.0.len();
    fail_if!(length == 0, error);
    pause().await;
    Ok(())
}

#[unsugar::unsugar]
async fn below_an_ordinary_variable(error: Loud, is_early: bool) -> Result<Loud, Loud> {
    let answer = later((Loud("answer"), is_early)).await;
    fail_if!(answer.1, error);
    Ok(error)
}

fn main() {
    print_panics();
    for polls in 0..6 {
        cancel(before_an_await(Loud("first"), Loud("value"), Loud("last")), polls);
        cancel(only_borrowed(), polls);
        cancel(borrowed_by_a_block(), polls);
        cancel(as_the_tail(), polls);
        cancel(jumping(), polls);
        cancel(beside_a_change(), polls);
        for is_early in [false, true] {
            cancel(below_an_ordinary_variable(Loud("error"), is_early), polls);
            cancel(returning(Loud("argument"), is_early), polls);
            let _ = std::panic::catch_unwind(|| cancel(panicking(is_early), polls));
            cancel(only_on_the_way_out(Loud(if is_early { "" } else { "error" })), polls);
        }
    }
    println!("{:?}", run(after_a_length("key".into(), "value".into())));
}
