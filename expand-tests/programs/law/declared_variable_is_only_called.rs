macro_rules! callable {
    ($function:ident, $value:ident) => {
        let $function = || 2;
        let $value = 2;
    };
}

macro_rules! guarded {
    ($name:ident) => {
        let _guard = Loud("guard");
        let $name = Loud("named");
    };
}

fn number() -> u8 {
    1
}

#[unsugar::unsugar]
async fn beside_an_outer_function() -> (u8, u8) {
    callable!(number, value);
    pause().await;
    (number(), value)
}

#[unsugar::unsugar(declares(guarded))]
async fn only_in_a_format() {
    guarded!(value);
    pause().await;
    println!("{}", value.0);
}

fn main() {
    println!("{:?} {}", run(beside_an_outer_function()), number());
    run(only_in_a_format());
}
