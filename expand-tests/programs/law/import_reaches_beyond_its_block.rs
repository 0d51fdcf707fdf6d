mod other {
    pub fn limit() -> u8 {
        1
    }
}

fn limit() -> u8 {
    2
}

macro_rules! hidden_call {
    () => {
        limit()
    };
}

#[unsugar::unsugar]
async fn sum() -> u8 {
    let inner = {
        use other::limit; //~ error: cannot confine this import to a block that has an await
        later(limit()).await
    };
    inner + hidden_call!()
}

fn main() {
    println!("{}", run(sum()));
}
