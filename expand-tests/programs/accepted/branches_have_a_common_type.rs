// No type is expected of these branches, and the first has not that of the whole.
use std::fmt::Debug;
use std::ops::Deref;
use std::panic::Location;

struct Smart(u8);

impl Deref for Smart {
    type Target = u8;

    #[track_caller]
    fn deref(&self) -> &u8 {
        println!("deref at {}", Location::caller());
        &self.0
    }
}

fn increment(n: u8) -> u8 {
    n + 1
}

fn decrement(n: u8) -> u8 {
    n - 1
}

#[unsugar::unsugar]
async fn references(name: &Option<String>, list: Vec<u8>, mut count: u8) {
    let shown = match name {
        Some(name) => name,
        None => {
            let _guard = Loud("guard");
            pause().await;
            "nobody"
        }
    };
    let part = if name.is_some() { &list } else { &list[..later(1).await] };
    let number = if name.is_some() { later(&mut count).await } else { &list[0] };
    let bytes = match *number {
        0 => b"zero",
        1 => return println!("one"),
        _ => later(&list[..]).await,
    };
    pause().await;
    println!("{shown} {part:?} {number} {bytes:?}");
}

#[unsugar::unsugar]
async fn functions(is_up: bool) {
    let step = if is_up {
        pause().await;
        increment
    } else {
        decrement
    };
    let scale = if is_up {
        |n: u8| n * 2
    } else {
        pause().await;
        |n: u8| n / 2
    };
    let boxed = if is_up { Box::new(later(1).await) } else { Box::new("a") as Box<dyn Debug> };
    println!("{} {boxed:?}", scale(step(later(4).await)));
}

#[unsugar::unsugar]
async fn own_deref(way: u8, smart: Smart) {
    let number = match way {
        0 => later(&way).await,
        1 => &smart,
        _ => {
            pause().await;
            &smart
        }
    };
    println!("{}", later(number).await);
}

#[unsugar::unsugar]
async fn first_is_coerced(is_first: bool, smart: Smart) {
    let of_an_if = if is_first {
        pause().await;
        &smart
    } else {
        pause().await;
        &1_u8
    };
    let of_a_match = match is_first {
        true => &smart,
        false => {
            pause().await;
            &2_u8
        }
    };
    println!("{of_an_if} {of_a_match}");
}

// The inner branches agree on `u64`, before the whole is coerced.
#[unsugar::unsugar]
async fn nested(way: u8, wide: u64) {
    let shown = if way == 0 {
        later(&way as &dyn Debug).await
    } else if way == 1 {
        pause().await;
        &!0
    } else {
        &wide
    };
    println!("{shown:?}");
}

fn main() {
    (0..3).for_each(|way| run(nested(way, 2)));
    run(first_is_coerced(true, Smart(7)));
    for name in [None, Some("somebody".to_string())] {
        (0..3).for_each(|count| run(references(&name, vec![count, 2], count)));
    }
    run(functions(true));
    run(functions(false));
    (0..3).for_each(|way| run(own_deref(way, Smart(7))));
}
