// The first alternative goes through a reference, so what it has tested may change later.
#![allow(unused, non_snake_case)]

#[unsugar::unsugar]
async fn modes() {
    let mut o = Some(1u8);
    let t = (&mut o, None::<&mut u8>, Loud("l"));
    later(0).await;
    match t {
        (Some(x), _, _) | (_, Some(x), _) => *x = 2,
        _ => {}
    }
    o = None;
    later(0).await;
    println!("{o:?}");
}

fn main() {
    println!("modes: {:?}", run(modes()));
}
