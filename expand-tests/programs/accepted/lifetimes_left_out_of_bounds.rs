#[unsugar::unsugar]
async fn skip(text: &str, counted: impl Iterator<Item = &u8> + '_) -> &str {
    &text[later(counted.count()).await..]
}

#[unsugar::unsugar(opaque)]
async fn skip_named<'a, I: Iterator<Item = &'a u8>>(text: &str, counted: I) -> &str {
    &text[later(counted.count()).await..]
}

struct Listener(usize);

#[unsugar::unsugar]
impl Listener {
    async fn listen(&mut self, channels: impl IntoIterator<Item = (&str, Option<&'_ str>)>) {
        self.0 += later(channels).await.into_iter().count();
    }
}

#[unsugar::unsugar]
trait Count {
    async fn count(&self, names: impl Iterator<Item = &str>) -> usize;

    async fn is_empty(&self, names: impl Iterator<Item = &str>) -> bool {
        self.count(names).await == 0
    }
}

#[unsugar::unsugar]
impl Count for Listener {
    async fn count(&self, names: impl Iterator<Item = &str>) -> usize {
        self.0 + later(names).await.count()
    }
}

fn main() {
    let (mut listener, name, bytes) = (Listener(0), String::from("name"), vec![1, 2]);
    println!("{} {}", run(skip(&name, bytes.iter())), run(skip_named(&name, bytes.iter())));
    run(listener.listen([(name.as_str(), None)]));
    println!("{}", run(listener.is_empty(name.split('a'))));
}
