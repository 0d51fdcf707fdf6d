macro_rules! or_fail {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

macro_rules! unless {
    ($quits:expr, $value:expr) => {{
        let _own = Loud("the macro's own");
        if $quits {
            return Err("quit");
        }
        $value
    }};
}

macro_rules! wait {
    ($future:expr) => {
        $future.await
    };
}

async fn send(_first: Loud, fails: bool) -> Result<usize, &'static str> {
    pause().await;
    if fails { Err("failed") } else { Ok(1) }
}

async fn both(_first: Loud, _: (), _second: Loud) -> usize {
    later(2).await
}

#[unsugar::unsugar]
async fn argument(message: Loud, fails: bool) -> Result<usize, &'static str> {
    let _after = Loud("after");
    println!("{}", message.0.len());
    let sent = or_fail!(send(message, fails).await);
    Ok(later(sent).await)
}

// The second is still there at the first await, and both are if the macro returns.
#[unsugar::unsugar]
async fn late(quits: bool) -> Result<usize, &'static str> {
    let _before = Loud("before");
    let first = Loud("first");
    let _between = Loud("between");
    let second = Loud("second");
    let _after = Loud("after");
    let sum = unless!(quits, both(first, pause().await, second).await);
    Ok(later(sum).await)
}

#[unsugar::unsugar]
async fn panics() -> Result<usize, &'static str> {
    let kept = Loud("kept");
    let _after = Loud("after");
    Ok(or_fail!(Ok(both(Loud("new"), later(None::<()>).await.unwrap(), kept).await)))
}

#[unsugar::unsugar(awaits(wait))]
async fn in_a_loop() -> usize {
    let mut sum = 0;
    for name in ["a", "b"] {
        let (message, fails) = (Loud(name), false);
        let _after = Loud("after");
        sum += wait!(send(message, fails)).unwrap();
    }
    sum
}

macro_rules! beside {
    ($result:expr) => {
        (Loud("temporary").0, or_fail!($result)).1
    };
}

#[unsugar::unsugar]
async fn operands(fails: bool) -> Result<usize, &'static str> {
    let message = Loud("message");
    let all = (Loud("operand"), beside!(send(Loud("a"), false).await), beside!(send(message, fails).await));
    Ok(later(all).await.2)
}

// Before edition 2024, the temporary outlives the variables.
#[unsugar::unsugar]
async fn tail(outer: Loud, quits: bool) -> Result<usize, &'static str> {
    let _before = Loud("before");
    let inner = Loud("inner");
    let _after = Loud("after");
    beside!(Ok(Ok(both(outer, later(if quits { Err("quit") } else { Ok(()) }).await?, inner).await)))
}

macro_rules! or_skip {
    ($stops:expr, $result:expr) => {
        match (Loud("temporary").0, $result).1 {
            Ok(value) => value,
            Err(_) if $stops => break,
            Err(_) => continue,
        }
    };
}

#[unsugar::unsugar]
async fn jumps(stops: bool) -> usize {
    let mut sum = 0;
    for fails in [true, false] {
        let message = Loud("message");
        let _after = Loud("after");
        let both = (Loud("operand"), or_skip!(stops, send(message, fails).await));
        sum += later(both).await.1;
    }
    later(sum).await
}

macro_rules! info {
    ($($arguments:tt)*) => { println!($($arguments)*) };
}

#[unsugar::unsugar]
async fn logs(fails: bool) -> Result<(), &'static str> {
    info!("{}", send(Loud("logged"), fails).await?);
    Ok(())
}

struct Notifier(std::cell::Cell<bool>);

#[unsugar::unsugar]
impl Notifier {
    async fn notify(&self, fails: bool) {
        let mut failures = 0;
        macro_rules! or_disable {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(_) => {
                        failures += 1;
                        self.0.set(failures == 1);
                        return;
                    }
                }
            };
        }
        let future = or_disable!(Ok::<_, ()>(send(Loud("message"), fails)));
        or_disable!(Box::pin(future).await);
        println!("{failures}");
    }
}

fn main() {
    for polls in 0..5 {
        for flag in [false, true] {
            cancel(argument(Loud("message"), flag), polls);
            cancel(late(flag), polls);
            cancel(jumps(flag), polls);
            cancel(logs(flag), polls);
            cancel(operands(flag), polls);
            cancel(tail(Loud("outer"), flag), polls);
            let notifier = Notifier(false.into());
            cancel(notifier.notify(flag), polls);
            println!("{}", notifier.0.get());
        }
        cancel(in_a_loop(), polls);
    }
    print_panics();
    assert!(std::panic::catch_unwind(|| run(panics())).is_err());
}
