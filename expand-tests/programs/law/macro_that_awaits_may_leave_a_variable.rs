// The variable has been borrowed, so it must drop where it is, and the macro moves it only on one path.
macro_rules! when {
    ($condition:expr, $then:expr) => {
        if $condition {
            $then;
        }
    };
}

impl Loud {
    fn show(&self) {
        println!("{}", self.0);
    }

    async fn send(self) {}
}

#[unsugar::unsugar]
async fn sends(value: Loud, is_due: bool) {
    value.show();
    when!(is_due, value.send().await); //~ error: cannot give this variable to a macro
    pause().await;
}

fn main() { run(sends(Loud("value"), false)) }
