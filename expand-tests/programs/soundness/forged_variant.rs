//! Variants are public, but safe code can neither make their fields nor take them out.

use unsugar::machine::{Field, Seal};
use unsugar::unsugar;

#[unsugar]
async fn length(text: String) -> usize {
    std::future::ready(()).await;
    text.len()
}

#[unsugar]
async unsafe fn risky() {}

pub fn from_a_value() -> impl Future {
    LengthFuture::Start { text: String::new() } //~ error: E0308
}

pub fn from_a_field() -> impl Future {
    LengthFuture::Start { text: Field::new(String::new()) } //~ error: E0133
}

pub fn from_a_default() -> impl Future {
    LengthFuture::Start { text: Default::default() } //~ error: E0277
}

pub fn from_another_future() -> impl Future {
    let LengthFuture::Start { text } = length(String::new()) else { panic!() }; //~ error: E0509
    LengthFuture::Start { text }
}

pub fn emptied() -> String {
    let LengthFuture::Start { text } = &mut length(String::new()) else { panic!() };
    text.take() //~ error: E0133
}

pub fn unsafe_call_without_a_seal() -> impl Future {
    RiskyFuture::Start {} //~ error: E0063
}

pub fn unsafe_call_with_a_seal() -> impl Future {
    RiskyFuture::Start { seal: Seal::new() } //~ error: E0133
}

mod private {
    struct Mint;

    #[unsugar::unsugar]
    impl Mint {
        pub async fn coin() {}
    }

    pub fn honest() -> impl Future {
        Mint::coin()
    }
}

pub fn method_of_a_private_type() -> impl Future {
    drop(private::honest());
    private::MintCoinFuture::Start {} //~ error: E0063
}

pub fn honest() -> impl Future {
    unsafe { risky() }
}
