// A macro that declares a variable may leave the function instead.
macro_rules! let_some {
    ($name:ident = $option:expr) => {
        let _before = Loud("before");
        let Some($name) = $option else { return Err("none".into()) };
    };
}

macro_rules! span {
    ($result:expr) => {
        let _guard = $result?;
    };
}

macro_rules! fetch {
    ($value:expr) => {
        later($value).await
    };
}

fn enter(n: u8) -> Result<Loud, &'static str> {
    if n == 1 { Err("busy") } else { Ok(Loud("guard")) }
}

#[unsugar::unsugar(declares(let_some, span), awaits(fetch))]
async fn guarded(n: u8) -> Result<u8, String> {
    let _first = Loud("first");
    let_some!(less = n.checked_sub(1));
    let _second = Loud("second");
    span! { enter(n) }
    let_some!(least = later(less.checked_sub(2)).await);
    span!(enter(n - 2));
    Ok(fetch!(least))
}

fn main() {
    for n in 0..5 {
        println!("{:?}", run(guarded(n)));
        (1..3).for_each(|polls| cancel(guarded(n), polls));
    }
}
