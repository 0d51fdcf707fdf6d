// This has the mark of tokio's macro, and as that does drops the future which it is given.
macro_rules! select {
    ($pattern:pat = $future:expr => $handler:expr $(,)?) => {{
        #[allow(dead_code)]
        mod __tokio_select_util {
            pub type Mask = u8;
        }
        let $pattern = $future.await;
        $handler
    }};
}

macro_rules! restart {
    ($future:ident) => {
        $future = Box::pin(later(2))
    };
}

#[unsugar::unsugar]
async fn restarts() -> u8 {
    let mut current = Box::pin(later(1));
    let first = select! { number = current => number }; //~ error: cannot tell whether this `select!` moves a future
    restart!(current);
    first + current.await
}

fn main() {
    println!("{}", run(restarts()));
}
