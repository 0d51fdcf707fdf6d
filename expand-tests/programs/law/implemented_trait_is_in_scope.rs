// In its own `impl` a trait's methods are in scope, with no import.
mod api {
    pub trait Store {
        fn name(&self) -> &'static str;
        async fn describe(&self) -> &'static str;
    }
}

struct Inner;
struct Wrapper(Inner);

impl Inner {
    fn name(&self) -> &'static str {
        "inner"
    }
}

impl std::ops::Deref for Wrapper {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        &self.0
    }
}

#[unsugar::unsugar]
impl api::Store for Wrapper {
    fn name(&self) -> &'static str {
        "wrapper"
    }

    async fn describe(&self) -> &'static str {
        // An inner `impl` that does not call the trait is no obstacle.
        struct Guard;
        impl Drop for Guard {
            fn drop(&mut self) {
                println!("{}", Inner.name());
            }
        }
        let _guard = Guard;
        pause().await;
        macro_rules! through {
            ($value:expr) => {
                $value
            };
        }
        let name = || through!(self).name();
        through!(self.name());
        name()
    }
}

fn main() {
    println!("{} {}", Inner.name(), run(api::Store::describe(&Wrapper(Inner))));
}
