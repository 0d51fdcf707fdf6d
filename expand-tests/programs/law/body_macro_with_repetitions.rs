#[unsugar::unsugar]
async fn declares_in_one(sum: u32) -> u32 {
    macro_rules! add {
        ($($term:expr),*) => {{
            $(let sum = sum + $term;)* //~ error: cannot tell whether these rules mean the variable of this name
            sum
        }};
    }
    pause().await;
    add!(10, 20)
}

#[unsugar::unsugar]
async fn ends_one_in_a_macro(value: u32) -> String {
    macro_rules! apply {
        ($($callee:tt)*) => {
            $($callee)*(value) //~ error: cannot tell whether these rules mean the variable of this name
        };
    }
    pause().await;
    format!("{} {value}", apply!(stringify!))
}

fn main() {
    println!("{} {}", run(declares_in_one(1)), run(ends_one_in_a_macro(1)));
}
