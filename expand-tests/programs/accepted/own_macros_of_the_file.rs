// The file shows that these are not the known macros, and what their rules give.
mod pretty {
    macro_rules! compare {
        ($left:expr, $right:expr) => {
            println!("{:?} and {:?}", $left, $right)
        };
    }

    pub(crate) use compare as assert_eq;
}

use pretty::assert_eq;

macro_rules! vec {
    ($element:expr) => {
        [$element, $element]
    };
}

macro_rules! join {
    ($($part:expr),*) => {
        [$($part.to_string()),*].join("/")
    };
}

macro_rules! trace {
    ($($argument:tt)*) => {
        #[cfg(all())]
        println!($($argument)*);
    };
}

macro_rules! identifier {
    ($name:ident) => {
        #[derive(Debug)]
        struct $name(u8);

        impl $name {
            fn first() -> Self {
                Self(1)
            }
        }
    };
}

macro_rules! set {
    ($target:ident, $($field:ident: $value:expr),*) => {
        $($target.$field = $value;)*
    };
}

mod traits {
    pub trait Length {
        fn len(&self) -> u8 {
            100
        }
    }

    impl<T> Length for Box<T> {}
}

macro_rules! import {
    () => {
        use traits::Length as _;
    };
}

struct Size {
    width: u8,
    height: u8,
}

#[unsugar::unsugar]
async fn namesakes(depth: u8) {
    assert_eq!(later(1).await, 2);
    let twice = vec![later(depth).await];
    let path = join!("root", twice[1]);
    pause().await;
    trace!("{path} at {depth}");
}

#[unsugar::unsugar]
async fn items() -> u8 {
    let early = Late::first();
    println!("{}", Box::new([1]).len());
    identifier!(Early);
    let id = later(Early::first()).await;
    identifier!(Late);
    import!();
    id.0 + early.0
}

#[unsugar::unsugar]
async fn fields(mut size: Size) -> u8 {
    pause().await;
    set!(size, width: 2, height: 3);
    pause().await;
    size.width * size.height
}

fn main() {
    run(namesakes(3));
    println!("{} {}", run(items()), run(fields(Size { width: 0, height: 0 })));
}
