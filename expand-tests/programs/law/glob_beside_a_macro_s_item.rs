mod other {
    pub fn limit() -> u8 {
        2
    }
}

macro_rules! declare {
    () => {
        #[allow(dead_code)]
        fn limit() -> u8 {
            1
        }
    };
}

#[unsugar::unsugar]
async fn inner_limit() -> u8 {
    let inner = {
        use other::*; //~ error: cannot confine this name to a block that has an await
        pause().await;
        limit()
    };
    declare!();
    inner
}

fn main() {
    println!("{}", run(inner_limit()));
}
