use std::fmt::Debug;

trait AsDebug: Debug + Sized {
    fn as_debug(&self) -> &dyn Debug {
        self
    }
}

impl<T: Debug> AsDebug for T {}

fn label(_: &str) -> &'static dyn Debug {
    &"label"
}

#[unsugar::unsugar]
async fn f(name: &str) -> String {
    let mut all: Vec<&dyn Debug> = Vec::new();
    {
        let list = {
            pause().await;
            let text = String::from("text");
            all.push(label(&text));
            &mut all
        };
        list.push(name.as_debug()); //~ error: temporary value dropped while borrowed
    }
    pause().await;
    format!("{all:?}")
}

fn main() {
    println!("{}", run(f("name")));
}
