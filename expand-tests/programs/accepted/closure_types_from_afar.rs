// Only what surrounds these closures tells their types.
use std::task::Poll;

#[derive(Debug)]
enum Failure<E> {
    #[expect(dead_code)]
    Sending(E),
    Parsing,
}

macro_rules! unwrap {
    ($option:expr) => {
        $option.unwrap()
    };
}

#[unsugar::unsugar]
async fn error_from_a_question_mark(texts: &[&str]) -> Result<u8, Failure<u8>> {
    let first = texts.iter();
    let number = Some(0).map(|at| first.as_slice()[at].parse().map_err(|_| Failure::Parsing)).unwrap()?;
    Ok(later(number).await)
}

#[unsugar::unsugar]
async fn parameter_from_the_callee(finish: impl FnOnce() -> u8) -> u8 {
    let mut finish = Some(finish);
    std::future::poll_fn(move |cx| {
        cx.waker().wake_by_ref();
        Poll::Ready(unwrap!(finish.take())())
    })
    .await
}

fn main() {
    println!("{:?}", run(error_from_a_question_mark(&["1"])));
    println!("{:?}", run(error_from_a_question_mark(&["x"])));
    println!("{}", run(parameter_from_the_callee(|| 2)));
}
