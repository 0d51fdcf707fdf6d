macro_rules! call {
    (. $name:ident) => {
        $name() //~ error: E0618
    };
}

fn number() -> u8 {
    1
}

#[unsugar::unsugar]
async fn beside_an_outer_function() -> u8 {
    let number = || 2;
    pause().await;
    call!(.number)
}

fn main() {
    println!("{} {}", run(beside_an_outer_function()), number());
}
