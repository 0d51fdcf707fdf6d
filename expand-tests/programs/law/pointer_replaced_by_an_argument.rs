// The pointer is followed before the argument replaces it.
#![allow(unused_assignments)]

#[unsugar::unsugar]
async fn receiver<'a>(mut list: &'a mut Vec<u8>, other: &'a mut Vec<u8>) {
    list.push({
        list = other;
        later(0).await
    });
}

#[unsugar::unsugar]
async fn compound<'a>(mut text: &'a mut String, other: &'a mut String) {
    *text += {
        text = other;
        later("x").await
    };
}

fn main() {
    let (mut lists, mut texts) = ((Vec::new(), Vec::new()), (String::new(), String::new()));
    run(receiver(&mut lists.0, &mut lists.1));
    run(compound(&mut texts.0, &mut texts.1));
    println!("{lists:?} {texts:?}");
}
