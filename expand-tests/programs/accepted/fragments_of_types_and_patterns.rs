macro_rules! describe {
    ($object:ty, $small:pat) => {
        #[unsugar::unsugar]
        async fn describe(value: &$object, number: u8) -> String {
            match number {
                it @ $small => format!("{it} {:?}", later(value).await),
                _ => String::new(),
            }
        }
    };
}

describe!(dyn std::fmt::Debug + Sync, 1 | 2);

fn main() {
    println!("{}", run(describe(&"value", 2)));
}
