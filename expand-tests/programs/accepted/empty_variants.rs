// A variant that cannot exist needs no arm, though it would behind a pointer.
use std::convert::Infallible;

enum Event<T> {
    Data(Loud),
    #[allow(dead_code)]
    Other(T),
}

#[unsugar::unsugar]
async fn bound(first: Result<u8, Infallible>, second: Result<Loud, Infallible>) -> u8 {
    pause().await;
    let Ok(number) = first;
    let Ok(loud) = second;
    pause().await;
    let Ok(late) = first;
    number + late + loud.0.len() as u8
}

#[unsugar::unsugar]
async fn matched(result: Result<u8, Infallible>, event: Event<Infallible>) -> u8 {
    pause().await;
    let number = match result {
        Ok(number) => number,
    };
    match result {
        Ok(0) => pause().await,
        Ok(_) => {}
    }
    match event {
        Event::Data(loud) => number + later(loud).await.0.len() as u8,
    }
}

#[unsugar::unsugar]
async fn parameter(Ok(loud): Result<Loud, Infallible>) {
    later(&loud).await;
    for Ok(number) in [Ok::<u8, Infallible>(1)] {
        println!("{}", later(number).await);
    }
    let Ok(ref kept) = later(Ok::<_, Infallible>(Loud("kept"))).await;
    later(kept).await;
}

fn main() {
    println!("{}", run(bound(Ok(1), Ok(Loud("second")))));
    println!("{}", run(matched(Ok(0), Event::Data(Loud("data")))));
    run(parameter(Ok(Loud("parameter"))));
}
