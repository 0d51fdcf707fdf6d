struct Tuple(Loud);

struct Record {
    inner: Loud,
}

impl std::ops::Deref for Tuple {
    type Target = Loud;

    #[track_caller]
    fn deref(&self) -> &Loud {
        let caller = std::panic::Location::caller();
        println!("deref at {}:{}", caller.line(), caller.column());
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

impl Default for Loud {
    fn default() -> Self {
        Loud("default")
    }
}

#[unsugar::unsugar]
async fn inferred() -> usize {
    length(&Tuple(Default::default())).await
}

fn main() {
    println!("{}", run(inferred()));
    println!("{}", run(both(Loud("first"), Loud("inner"))));
    cancel(both(Loud("first"), Loud("inner")), 2);
}
