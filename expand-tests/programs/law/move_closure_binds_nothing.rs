struct Token;

impl Drop for Token {
    fn drop(&mut self) {
        println!("released")
    }
}

#[unsugar::unsugar]
async fn coerces() {
    let value = Box::new(Loud("boxed"));
    pause().await;
    let run = move || {
        let _: Box<dyn Send> = value;
    };
    run();
    pause().await;
}

#[unsugar::unsugar]
async fn matches_a_unit_struct() {
    let token = Token;
    pause().await;
    let run = move || match token {
        Token => (),
    };
    run();
    pause().await;
}

fn main() {
    run(coerces());
    run(matches_a_unit_struct());
}
