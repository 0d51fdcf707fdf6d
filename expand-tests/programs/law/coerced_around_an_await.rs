// The context unsizes the result of a call whose operand awaits, and a receiver may be unsized already.
use std::fmt::Debug;
use std::future::Future;
use std::pin::Pin;

macro_rules! or_return {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

macro_rules! fail {
    ($error:expr) => {
        return Err($error)
    };
}

macro_rules! skip {
    () => {
        continue
    };
}

fn pair<T>(first: T, second: T) -> Box<(T, T)> {
    Box::new((first, second))
}

#[unsugar::unsugar]
async fn boxed(case: u8) -> Result<Box<dyn Debug>, u8> {
    match case {
        0 => Ok(pair(case.pow(2), later(1).await)),
        1 => Ok(Box::new(if case > 0 { later(2).await } else { 3 })),
        2 => Ok(Box::new(or_return!(later(Ok::<_, u8>(4)).await))),
        _ => { fail!(later(case).await); }
    }
}

#[unsugar::unsugar]
async fn beside_a_hidden_jump() -> Result<u8, u8> {
    let mut sum = 0;
    for round in 0..3 {
        let more = if round == 0 { skip!() } else { or_return!(later(Ok::<_, u8>(round)).await) };
        sum += more;
    }
    Ok(sum)
}

#[unsugar::unsugar]
async fn returns_a_closure() -> impl Fn(u8) -> Pin<Box<dyn Future<Output = u8>>> {
    pause().await;
    |number| Box::pin(later(number))
}

trait Named {
    fn name(&self) -> &'static str;
}

impl Named for Loud {
    fn name(&self) -> &'static str {
        self.0
    }
}

impl Loud {
    fn boxed(self) -> Box<dyn Named> {
        Box::new(self)
    }

    fn into_name(self) -> &'static str {
        self.0
    }
}

#[unsugar::unsugar]
async fn dereferenced() {
    let (object, sized) = (Loud("object").boxed(), Box::new(Loud("sized")));
    let names = [(*object).name(), (*sized).into_name()];
    pause().await;
    println!("{names:?}");
}

fn main() {
    (0..4).for_each(|case| println!("{:?}", run(boxed(case))));
    println!("{:?} {}", run(beside_a_hidden_jump()), run(run(returns_a_closure())(5)));
    run(dereferenced());
    cancel(dereferenced(), 1);
}
