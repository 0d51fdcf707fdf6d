impl std::fmt::Display for Loud {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.0)
    }
}

#[unsugar::unsugar]
async fn formatted(width: usize, text: String) -> String {
    let _earlier = Loud("earlier");
    let arguments = format_args!(
        "{} {} {named:>width$} {text} {}",
        Loud("extended"),
        Loud("brief").0.len(),
        text,
        named = later(Loud("awaited")).await
    );
    let _later = Loud("later");
    pause().await;
    arguments.to_string()
}

fn main() {
    println!("{}", run(formatted(3, "text".into())));
    (0..3).for_each(|polls| cancel(formatted(3, "text".into()), polls));
}
