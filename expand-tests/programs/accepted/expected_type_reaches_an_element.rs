// The type of the whole is expected of the branches in it.
use std::fmt::Debug;

#[unsugar::unsugar]
async fn in_a_vector(is_late: bool) -> Vec<Box<dyn Debug>> {
    vec![Box::new(1), if is_late { Box::new(later(2).await) } else { Box::new("two") }]
}

#[unsugar::unsugar]
async fn in_a_tuple(is_late: bool) -> Option<(Loud, Box<dyn Debug>)> {
    Some((Loud("first"), if is_late { Box::new(later(2).await) } else { Box::new("two") }))
}

#[unsugar::unsugar]
async fn in_an_array(is_late: bool, owned: String) {
    let words: [&str; 2] = [&owned, if is_late { later(&owned).await } else { "two" }];
    let range: std::ops::Range<u64> = 1..if is_late { later(2).await } else { 3 };
    println!("{words:?} {range:?}");
}

fn show(words: impl Debug) {
    println!("{words:?}");
}

#[unsugar::unsugar]
async fn of_an_earlier_element(is_late: bool, owned: String) {
    show(["one", &owned, if is_late { later("two").await } else { "three" }]);
}

fn main() {
    for is_late in [false, true] {
        run(of_an_earlier_element(is_late, "one".into()));
        println!("{:?}", run(in_a_vector(is_late)));
        println!("{:?}", run(in_a_tuple(is_late)).map(|it| it.1));
        cancel(in_a_tuple(is_late), 1);
        run(in_an_array(is_late, "one".into()));
    }
}
