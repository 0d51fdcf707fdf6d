struct Token;

impl Drop for Token {
    fn drop(&mut self) {
        println!("released")
    }
}

#[unsugar::unsugar]
async fn alone() {
    let token = Token;
    pause().await;
    let Token = token; //~ error: temporary value dropped while borrowed
    println!("end");
}

#[unsugar::unsugar]
async fn in_a_tuple() {
    let pair = (Token, Loud("second"));
    pause().await;
    let (Token, _loud) = pair; //~ error: temporary value dropped while borrowed
    println!("end");
}

fn main() {
    run(alone());
    run(in_a_tuple());
}
