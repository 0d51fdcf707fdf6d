//! Names whose meaning the machine could not keep.

use std::future::ready;

use unsugar::unsugar;

fn limit() -> u8 {
    1
}

#[unsugar]
pub async fn item_that_hides_another() -> u8 {
    let inner = {
        fn limit() -> u8 { //~ error: cannot confine this name to a block that has an await
            2
        }
        ready(limit()).await
    };
    inner + limit()
}

#[unsugar]
pub async fn glob_beside_an_item() -> u8 {
    fn max(_: u8, _: u8) -> u8 {
        0
    }
    let inner = {
        use std::cmp::*; //~ error: cannot confine this name to a block that has an await
        ready(max(1, 2)).await
    };
    inner + 1
}

mod traits {
    pub trait Len {
        fn len(&self) -> usize {
            0
        }
    }

    impl<T> Len for Box<T> {}
}

#[unsugar]
pub async fn local_trait_that_takes_over_a_call(list: Box<Vec<u8>>) -> usize {
    let inner = {
        trait Len {
            fn len(&self) -> usize { //~ error: cannot confine this name to a block that has an await
                0
            }
        }
        impl<T> Len for Box<T> {}
        ready(Box::new(1).len()).await
    };
    inner + list.len()
}

#[unsugar]
pub async fn trait_from_an_inner_import(list: Box<Vec<u8>>) -> usize {
    let inner = {
        use traits as inner_traits;
        use inner_traits::Len; //~ error: cannot confine this name to a block that has an await
        ready(Box::new(1).len()).await
    };
    inner + list.len()
}

#[unsugar]
pub async fn macro_defined_twice() -> u8 {
    macro_rules! number { () => { 1 }; }
    let first = ready(number!()).await;
    macro_rules! number { () => { 2 }; } //~ error: cannot let a macro's name change its meaning
    first + ready(number!()).await
}
