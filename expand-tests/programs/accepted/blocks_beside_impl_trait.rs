use std::fmt::Display;
use std::future::Future;
use std::pin::Pin;

#[unsugar::unsugar]
fn outlives_its_arguments(
    name: impl Into<String>,
    shown: &impl Display,
    list: &[impl Display],
    kept: Option<impl Sized + 'static>,
) -> Pin<Box<dyn Future<Output = String>>> {
    let text = format!("{} {shown} {}", name.into(), list[0]);
    Box::pin(async move {
        let _kept = later(kept).await;
        later(text).await
    })
}

#[unsugar::unsugar(blocks)]
async fn count(words: impl Iterator<Item = &str>, guard: impl Sized) -> usize {
    let block = async move {
        let (mut total, _guard) = (0, guard);
        for word in words {
            total += later(word).await.len();
        }
        total
    };
    pause().await;
    block.await
}

fn main() {
    let future = {
        let name = String::from("name");
        outlives_its_arguments(name.as_str(), &name.len(), &[&name], Some(Loud("kept")))
    };
    println!("{}", run(future));
    for polls in 0..5 {
        cancel(count("two words".split(' '), Loud("guard")), polls);
    }
}
