struct Name(String);

impl Name {
    fn clone(&self) -> &str {
        &self.0
    }
}

fn label(_: &str) -> &'static str {
    "label"
}

#[unsugar::unsugar]
async fn collect(name: Name) -> usize {
    let mut names = Vec::new();
    {
        let text = later(String::from("text")).await;
        names.push(label(&text));
        names.push(name.clone()); //~ error: temporary value dropped while borrowed
    }
    pause().await;
    names.concat().len()
}

fn main() {
    println!("{}", run(collect(Name("name".into()))));
}
