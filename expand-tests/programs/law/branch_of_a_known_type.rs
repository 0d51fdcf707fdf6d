// Branches are coerced before their drops if their type is known, as it is here.
struct Smart(&'static str);

impl std::ops::Deref for Smart {
    type Target = str;

    fn deref(&self) -> &str {
        println!("deref");
        self.0
    }
}

fn show(text: &str) {
    println!("{text}");
}

#[unsugar::unsugar]
async fn known(smart: &Smart, is_plain: bool) -> Option<&str> {
    show(if is_plain { "plain" } else { let _local = Loud("argument"); pause().await; smart });
    show(if is_plain { later("plain").await } else { later(smart).await });
    show(match is_plain { true => "plain", false => { let _local = Loud("arm"); pause().await; smart } });
    let mut text = "first";
    show(text);
    text = if is_plain { "plain" } else { let _local = Loud("assigned"); pause().await; smart };
    let size: Option<Box<dyn Fn(&str) -> usize>> = Some(if is_plain {
        let extra = later(1).await;
        Box::new(move |it| it.len() + extra)
    } else {
        Box::new(|it| it.len())
    });
    println!("{:?}", size.map(|it| it(text)));
    Some(if is_plain { "plain" } else { let _local = Loud("output"); pause().await; smart })
}

fn main() {
    for is_plain in [true, false] {
        println!("{:?}", run(known(&Smart("smart"), is_plain)));
    }
}
