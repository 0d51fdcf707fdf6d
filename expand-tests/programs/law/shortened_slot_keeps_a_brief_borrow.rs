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
    let other = later(String::new()).await;
    {
        let text = String::from("text");
        names.push(label(&text));
        names.push(name.clone()); //~ error: temporary value dropped while borrowed
    }
    later(other).await;
    names.concat().len()
}

fn main() {
    println!("{}", run(collect(Name("name".into()))));
}
