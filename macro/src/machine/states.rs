//! The `State` of each short poll loop that has only the arms of its future's variants.
//!
//! Such functions share the code that is generic over it. Any other loop declares its own.

macro_rules! states {
    ($($name:ident($($state:ident)*))*) => {$(
        #[repr(u8)]
        pub enum $name {
            Start,
            $($state,)*
            Done,
        }
    )*};
}

states! {
    NoAwait()
    OneAwait(State1)
    TwoAwaits(State1 State2)
    ThreeAwaits(State1 State2 State3)
    FourAwaits(State1 State2 State3 State4)
}
