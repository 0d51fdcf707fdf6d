macro_rules! length {
    ($list:expr) => {
        $list.len()
    };
}

#[unsugar::unsugar]
async fn measure() -> usize {
    let inner = {
        trait Long { //~ error: cannot confine this name to a block that has an await
            fn len(&self) -> usize {
                99
            }
        }
        impl Long for [u8; 2] {}
        later([1_u8, 2].len()).await
    };
    inner + length!([1_u8, 2])
}

fn main() {
    println!("{}", run(measure()));
}
