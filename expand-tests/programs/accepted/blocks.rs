use std::future::Future;
use std::pin::Pin;

macro_rules! show {
    ($value:expr) => {
        println!("{} is {}", stringify!($value), $value)
    };
}

#[unsugar::unsugar]
fn returned(first: Loud, unused: Loud, second: Loud) -> impl Future<Output = usize> {
    println!("before {}", unused.0);
    let (double, mut count) = (|n: usize| n * 2, 1);
    async move {
        let _local = Loud("local");
        let (early, late) = (&second, &first);
        count += later(early.0.len()).await;
        double(later(late.0.len()).await + count)
    }
}

#[unsugar::unsugar]
fn boxed<'a, T: Send + 'a>(value: T, text: &'a str) -> Pin<Box<dyn Future<Output = Result<(T, u8), std::num::ParseIntError>> + Send + 'a>> {
    Box::pin(async move {
        let number = later(text).await.parse()?;
        Ok((later(value).await, number))
    })
}

struct Counter(u8);

trait Service {
    fn call(&mut self, request: Loud) -> impl Future<Output = u8>;
}

#[unsugar::unsugar]
impl Counter {
    fn get(&self) -> impl Future<Output = &u8> {
        async move {
            pause().await;
            show!(self.0);
            &self.0
        }
    }
}

#[unsugar::unsugar]
impl Service for Counter {
    fn call(&mut self, request: Loud) -> impl Future<Output = u8> {
        async move {
            self.0 += later(request).await.0.len() as u8;
            show!(self.0);
            self.0
        }
    }
}

fn spawn<F: Future + Send + 'static>(future: F) -> F {
    future
}

#[unsugar::unsugar(blocks)]
async fn spawns<T>(borrowed: &T, given: Loud) -> usize {
    pause().await;
    let task = spawn(async move {
        let inner = async move { later(given).await.0.len() };
        inner.await + later(1).await
    });
    later(borrowed).await;
    task.await
}

#[unsugar::unsugar(blocks)]
fn stores_a_sibling(given: Loud, small: u8, large: u64) -> impl Future<Output = u64> {
    let first = async move { later(small).await as u64 + later(large).await + later(given).await.0.len() as u64 };
    async move {
        let kept = Some(first);
        pause().await;
        kept.unwrap().await
    }
}

#[unsugar::unsugar]
mod module {
    pub async fn inside() -> u8 {
        super::later(1).await
    }
}

fn main() {
    for polls in 0..6 {
        cancel(returned(Loud("first"), Loud("unused"), Loud("second")), polls);
        cancel(Counter(1).call(Loud("request")), polls);
        cancel(stores_a_sibling(Loud("sibling"), 1, 2), polls);
        cancel(spawns(&&polls, Loud("given")), polls);
    }
    println!("{:?} {:?}", run(boxed(1, "2")), run(boxed(1, "x")));
    println!("{} {}", run(Counter(3).get()), run(module::inside()));
}
