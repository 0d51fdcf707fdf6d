// Natively the trait is out of scope in the macro's `impl`, so the call there goes through `Deref`.
mod api {
    pub trait Store {
        fn name(&self) -> &'static str { "trait" }
        async fn describe(&self) -> &'static str;
    }
}

struct Inner;
struct Wrapper(Inner);

impl Inner { fn name(&self) -> &'static str { "inner" } }

impl std::ops::Deref for Wrapper {
    type Target = Inner;
    fn deref(&self) -> &Inner { &self.0 }
}

macro_rules! asks {
    ($of:expr) => {{
        struct Local;
        impl Local { fn ask(of: &Wrapper) -> &'static str { of.name() } }
        Local::ask($of)
    }};
}

#[unsugar::unsugar]
impl api::Store for Wrapper {
    async fn describe(&self) -> &'static str { //~ error: cannot keep this method's trait out of scope
        let name = asks!(self);
        later(name).await
    }
}

fn main() { println!("{} {}", api::Store::name(&Wrapper(Inner)), run(api::Store::describe(&Wrapper(Inner)))) }
