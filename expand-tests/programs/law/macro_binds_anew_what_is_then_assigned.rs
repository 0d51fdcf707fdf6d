macro_rules! next {
    ($it:ident) => {
        let mut $it = $it + 1;
        println!("{}", $it);
    };
}

#[unsugar::unsugar]
async fn assigns_the_inner_one(mut number: u8) -> u8 {
    pause().await;
    number += 1;
    {
        next!(number); //~ error: cannot see the variable that `next!` declares
        number = 9;
        println!("{number}");
    }
    number
}

fn main() {
    println!("{}", run(assigns_the_inner_one(1)));
}
