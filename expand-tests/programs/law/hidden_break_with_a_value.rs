macro_rules! leave { ($label:lifetime) => { if true { break $label Default::default() } }; () => { if true { break Default::default() } }; }

struct Token;

impl Default for Token {
    fn default() -> Self {
        println!("acquired");
        Self
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        println!("released")
    }
}

#[unsugar::unsugar]
async fn from_a_block() -> u32 {
    let number: u32 = 'block: {
        leave!('block);
        later(5).await
    };
    later(number).await
}

#[unsugar::unsugar]
async fn of_no_size() {
    let _token: Token = loop {
        pause().await;
        leave!();
        break Token;
    };
    pause().await;
}

fn main() {
    println!("{}", run(from_a_block()));
    run(of_no_size());
}
