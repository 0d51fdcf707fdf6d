// rustc leaves trailing commas out of the message. Only spacing may differ.
#[derive(PartialEq)]
struct Point {
    x: u8,
}

fn same<T: PartialEq>(a: T, b: T) -> bool {
    a == b
}

#[unsugar::unsugar]
async fn fail(case: u8) {
    pause().await;
    match case {
        0 => assert!(same(
            1,
            2,
        )),
        1 => assert!(same::<[u8; 1],>([1,], [2,],)),
        2 => assert!(same((1,), (2,)) || (1, 2,).eq(&(0, 0),)),
        3 => assert!(same(Point { x: 1, }, Point { x: 2 })),
        _ => assert!(match (case, 0) { | (0, _,) | (1, _) => { true }, _ => false }),
    }
}

fn main() {
    std::panic::set_hook(Box::new(|it| println!("{}", it.to_string().replace(char::is_whitespace, ""))));
    for case in 0..5 {
        let _ = std::panic::catch_unwind(|| run(fail(case)));
    }
}
