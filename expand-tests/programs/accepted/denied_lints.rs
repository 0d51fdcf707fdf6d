#![deny(unused, unused_results)]

enum Way {
    Left,
    Right,
}

macro_rules! skip { ($is_bad:expr, $label:lifetime) => { if $is_bad { continue $label; } } }

#[unsugar::unsugar]
async fn imports(is_left: bool) -> u8 {
    use Way::*;
    pause().await;
    match if is_left { Left } else { Right } {
        Left => 1,
        Right => 2,
    }
}

#[rustfmt::skip]
#[unsugar::unsugar]
async fn short_blocks(pair: (u8, u8)) -> Option<u8> {
    match pair {
        (n, _) | (_, n) if later(n > 1).await => Some({ pause().await; n }),
        _ => None,
    }
}

#[unsugar::unsugar]
async fn labelled() -> u8 {
    let mut sum = 0;
    'outer: for a in 0..3 {
        for b in 0..2 {
            skip!(a == b, 'outer);
            sum += later(a).await;
        }
    }
    sum
}

fn main() {
    println!("{} {:?} {}", run(imports(true)), run(short_blocks((1, 2))), run(labelled()));
}
