// Natively the only `impl` has each `&&str` copied before its owner drops.
struct Name;

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        other.len() == 5
    }
}

impl std::ops::BitAnd<&str> for Name {
    type Output = bool;

    fn bitand(self, other: &str) -> bool {
        other.len() == 5
    }
}

#[unsugar::unsugar]
async fn tested() {
    if Name & { let words = vec!["hello"]; pause().await; &words[0] } { //~ error: cannot run a `Deref`
        println!("five");
    }
}

#[unsugar::unsugar]
async fn added(at: usize) -> String {
    let mut lines = [String::new()];
    lines[at] += { let words = vec!["hello"]; pause().await; &words[0] }; //~ error: cannot run a `Deref`
    lines.concat()
}

#[unsugar::unsugar]
async fn compared() -> bool {
    later(Name == { let words = vec!["hello"]; pause().await; &words[0] }).await //~ error: cannot run a `Deref`
}

fn main() {
    run(tested());
    println!("{} {}", run(added(0)), run(compared()));
}
