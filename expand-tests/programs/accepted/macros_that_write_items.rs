mod api {
    pub trait Count {
        async fn count(&self) -> u8;
    }
}

macro_rules! declare {
    ($name:ident) => { struct $name; };
}

macro_rules! counts {
    ($name:ident, $count:literal) => {
        impl $name { fn count() -> u8 { $count } }
    };
}

macro_rules! greet {
    () => {
        use std::fmt::Write;
        let mut text = String::new();
        write!(text, "hello").unwrap();
        println!("{text}");
    };
}

#[unsugar::unsugar]
impl api::Count for () {
    async fn count(&self) -> u8 {
        struct Written;
        pause().await;
        declare!(Declared);
        counts!(Written, 1);
        counts!(Declared, 2);
        greet!();
        Written::count() + Declared::count()
    }
}

fn main() { println!("{}", run(api::Count::count(&()))) }
