struct Tuple(Loud);

struct Record {
    inner: Loud,
}

impl std::ops::Deref for Tuple {
    type Target = Loud;

    fn deref(&self) -> &Loud {
        println!("deref");
        &self.0
    }
}

impl std::ops::Deref for Record {
    type Target = Loud;

    fn deref(&self) -> &Loud {
        &self.inner
    }
}

async fn length(it: &Loud) -> usize {
    later(it.0.len()).await
}

#[unsugar::unsugar]
async fn both(first: Loud, inner: Loud) -> usize {
    length(&Tuple(first)).await + length(&Record { inner }).await
}

fn main() {
    println!("{}", run(both(Loud("first"), Loud("inner"))));
    cancel(both(Loud("first"), Loud("inner")), 2);
}
