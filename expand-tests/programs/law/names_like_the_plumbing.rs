// The user's names and traits take nothing over from the generated code.
use std::ops::Deref;

trait Blanket: Sized {
    fn drop(self) {
        std::mem::forget(self);
    }

    fn take(self) {}

    fn set<T>(self, _: T) {}

    fn finish<T>(self, _: T) {}

    fn context(self) {}

    fn fill(self) {}

    fn get(&self) {}
}

macro_rules! double {
    ($number:ident) => {
        $number *= 2
    };
}

impl<T> Blanket for T {}

struct Node(u64);
struct Handle(u64, Node);

impl Deref for Handle {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.1
    }
}

impl Node {
    #[unsugar::unsugar]
    async fn ids(&self, this: &Handle) -> (u64, u64) {
        pause().await;
        (self.0, this.0)
    }
}

#[unsugar::unsugar]
async fn labels<T: Into<String>>(content: T, content_type: T, old: Loud, mut pair: (Loud, Loud)) {
    let content_given = content.into();
    {
        let _inner = Loud("inner");
        pause().await;
    }
    std::mem::drop(pair.0);
    pair.0 = later(old).await;
    let mut count = later(1).await;
    pause().await;
    double!(count);
    println!("{count}");
    println!("{content_given} {} {}", content_type.into(), pair.0.0);
}

fn main() {
    0.drop();
    0.take();
    0.set(0);
    0.finish(0);
    0.context();
    0.fill();
    0.get();
    println!("{:?}", run(Node(1).ids(&Handle(2, Node(3)))));
    run(labels("a", "b", Loud("old"), (Loud("left"), Loud("right"))));
}
