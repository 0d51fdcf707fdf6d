//! A lint makes this refusal, and rustc runs no lints on a program that has other errors.

use std::future::ready;

use unsugar::unsugar;

mod traits {
    pub trait Len {
        fn len(&self) -> usize {
            0
        }
    }

    impl<T> Len for Box<T> {}
}

#[unsugar]
pub async fn imported_trait_that_takes_over_a_call(list: Box<Vec<u8>>) -> usize {
    let inner = {
        use traits::Len; //~ error: cannot confine this import to a block that has an await
        ready(<Box<u8> as Len>::len(&Box::new(1))).await
    };
    inner + list.len()
}

#[unsugar]
pub async fn imported_trait_that_no_other_call_reaches(list: Vec<u8>) -> usize {
    let inner = {
        use traits::Len;
        ready(Box::new(1).len()).await
    };
    inner + list.len()
}
