type Hook<'a> = Box<dyn Fn() -> u64 + 'a>;

fn length_of(text: &str) -> Hook<'static> {
    let n = text.len() as u64;
    Box::new(move || n)
}

#[unsugar::unsugar]
async fn f(id: u64) -> u64 { //~ error: `__pass_the_variable_to_the_macro` does not live long enough
    macro_rules! hook {
        () => {
            Box::new(|| id + 1)
        };
    }
    let mut hooks: Vec<Hook<'_>> = Vec::new();
    {
        pause().await;
        let text = String::from("text");
        hooks.push(length_of(&text));
        hooks.push(hook!());
    }
    pause().await;
    hooks[1]()
}

fn main() {
    println!("{}", run(f(7)));
}
