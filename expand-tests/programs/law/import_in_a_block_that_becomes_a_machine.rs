mod other {
    pub trait Length {
        fn len(&self) -> usize {
            99
        }
    }

    impl<T> Length for Box<T> {}
}

#[unsugar::unsugar]
fn lengths(list: Box<Vec<u8>>) -> impl std::future::Future<Output = (usize, usize)> {
    async move {
        let inner = {
            use other::Length; //~ error: cannot confine this import to a block that has an await
            later(list.len()).await
        };
        (inner, list.len())
    }
}

fn main() {
    println!("{:?}", run(lengths(Box::new(vec![1]))));
}
