// Two variants cannot match the same value, so the guard does not choose what moves.
#[allow(dead_code)]
enum Shape {
    Round(Loud, Loud),
    Square(Loud, Loud),
    Other,
}
use Shape::*;

#[unsugar::unsugar]
async fn pick(shape: (Shape, Loud)) {
    pause().await;
    match shape {
        (Round(it, _) | Square(_, it), _) if it.0 != "no" => println!("{}", later(it).await.0),
        _ => {}
    }
    pause().await;
}

fn main() {
    run(pick((Round(Loud("a"), Loud("b")), Loud("c"))));
    run(pick((Square(Loud("a"), Loud("no")), Loud("c"))));
    run(pick((Other, Loud("c"))));
}
