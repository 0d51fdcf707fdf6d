macro_rules! show { ($($x:tt)*) => { format!($($x)*) } }

#[derive(Debug)]
struct Conn {
    id: u32,
}

type Hook<'a> = Box<dyn Fn(u32) -> String + 'a>;

fn prefixed(text: &str) -> Hook<'static> {
    let text = text.to_owned();
    Box::new(move |n| format!("{text}{n}"))
}

#[unsugar::unsugar] //~ error: cannot assign to value because it is borrowed
impl Conn {
    async fn f(&self) -> String {
        let mut hooks: Vec<Hook<'_>> = Vec::new();
        {
            pause().await; //~ error: cannot assign to value because it is borrowed
            let text = String::from("text");
            hooks.push(prefixed(&text));
            hooks.push(Box::new(|n| show!("{:?} {}", self, n)));
        }
        pause().await; //~ error: cannot assign to value because it is borrowed
        hooks[1](self.id)
    }
}

fn main() {
    println!("{}", run(Conn { id: 7 }.f()));
}
