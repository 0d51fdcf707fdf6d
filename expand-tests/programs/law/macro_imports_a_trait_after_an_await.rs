// Natively the trait takes over the first call too.
mod traits {
    pub trait Len {
        fn len(&self) -> usize { 0 }
    }
    impl<T> Len for Box<T> {}
}

// In a module, the file's text gives no hint of what is in scope.
#[macro_use]
mod macros {
    macro_rules! import {
        () => {
            use traits::Len; //~ error: cannot let a macro import a name after an await
        };
    }
}

#[unsugar::unsugar]
async fn lengths(list: Box<Vec<u8>>) -> usize {
    let length = list.len();
    pause().await;
    import!();
    length + list.len()
}

fn main() { println!("{}", run(lengths(Box::new(vec![1])))) }
