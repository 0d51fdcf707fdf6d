// `let` extends the tuple, and not what that borrows. A field cannot hold the dangling reference.
#[unsugar::unsugar]
async fn projects(name: &'static str) {
    let number = &(&Loud(name), 5).1; //~ error: E0716
    pause().await;
    println!("{number}");
}

fn main() { run(projects("inner")) }
