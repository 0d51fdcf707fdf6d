mod traits {
    pub trait Check {
        fn is_valid(&self, name: &str) -> impl std::future::Future<Output = bool>;
    }
}

struct Names;

// The `!` could begin a macro that writes an inner `impl`.
#[unsugar::unsugar]
impl traits::Check for Names {
    async fn is_valid(&self, name: &str) -> bool {
        !later(name).await.is_empty()
    }
}

fn main() {
    println!("{}", run(traits::Check::is_valid(&Names, "name")));
}
