// The guard runs once for each alternative that matches.
#![allow(unused, non_upper_case_globals)]

macro_rules! either {
    ($p:pat) => {
        ($p, _) | (_, $p)
    };
}

#[unsugar::unsugar]
async fn f(pair: (u8, u8)) -> u8 {
    let mut tries = 0;
    match pair {
        either!(1)
            if {
                tries += 1;
                later(tries == 2).await
            } =>
        {
            1
        }
        _ => 0,
    }
}

fn main() {
    println!("{}", run(f((1, 1))));
}
