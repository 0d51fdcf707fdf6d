use std::future::Future;

macro_rules! show {
    ($value:expr) => {
        println!("{}", $value)
    };
}

struct Host(&'static str);

#[unsugar::unsugar]
impl Host {
    fn greet(self) -> impl Future<Output = usize> {
        async move {
            let whole = &self;
            let name = &('found: loop {
                std::convert::identity((&later(Loud("first")).await, {
                    show!(whole.0);
                    if !whole.0.is_empty() {
                        break 'found Loud("name");
                    }
                }));
            });
            pause().await;
            name.0.len()
        }
    }
}

fn main() {
    println!("{}", run(Host("host").greet()));
}
