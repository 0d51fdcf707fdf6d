use std::sync::Mutex;

struct Config {
    port: Loud,
    host: Loud,
}

fn config() -> Config {
    Config { port: Loud("old port"), host: Loud("host") }
}

fn place<T>(target: &mut T) -> &mut T {
    println!("place");
    target
}

fn noted<T>(value: T) -> T {
    println!("value");
    value
}

#[unsugar::unsugar]
async fn in_a_base() -> Config {
    let first = Config { port: Loud("port"), ..later(config()).await };
    println!("{}", first.port.0);
    Config { port: Loud(Loud("lent").0), ..noted(later((config(), &Loud("temporary"))).await.0) }
}

#[unsugar::unsugar]
async fn in_a_compound_assignment() -> (String, [i32; 2]) {
    let (mut text, mut numbers, shared) = (String::new(), [1, 2], Mutex::new(String::new()));
    *place(&mut text) += later(noted("a")).await;
    *place(&mut numbers[0]) += later(noted(1)).await;
    *place(&mut numbers[0]) += later(noted(&1)).await;
    numbers[noted(1)] *= later(5).await;
    *later(place(&mut text)).await += noted("b");
    *later(place(&mut numbers[1])).await -= noted(1);
    *shared.lock().unwrap() += &later(String::from(Loud("operand").0)).await;
    text += &shared.lock().unwrap();
    (text, numbers)
}

#[unsugar::unsugar]
#[allow(unreachable_code)]
async fn after_a_return() -> i32 {
    let _kept: u8 = {
        return later(1).await;
        pause().await;
        println!("never");
    };
    pause().await;
}

#[unsugar::unsugar]
async fn in_a_message(n: i32) {
    assert!(n > 0, "{} is small", later(n).await);
    assert_ne!(n, 1, "{} is one", later(Loud("message")).await.0);
    assert_eq!(noted(n), later(3).await, "{n} is not {}", later(3).await);
}

#[unsugar::unsugar]
async fn tried_in_a_poll(result: Result<u8, u8>) -> std::task::Poll<Result<u8, u32>> {
    let number = later(result).await?;
    std::task::Poll::Ready(Ok(number))
}

fn main() {
    println!("{:?} {:?}", run(tried_in_a_poll(Ok(1))), run(tried_in_a_poll(Err(2))));
    print_panics();
    println!("{}", run(in_a_base()).host.0);
    println!("{:?} {}", run(in_a_compound_assignment()), run(after_a_return()));
    for polls in 1..9 {
        cancel(in_a_base(), polls);
        cancel(in_a_compound_assignment(), polls);
    }
    for n in 0..4 {
        println!("{}", std::panic::catch_unwind(|| run(in_a_message(n))).is_ok());
    }
}
