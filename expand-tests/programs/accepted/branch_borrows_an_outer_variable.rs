// The arm's own binding drops only after the coercion.
#![allow(unused)]

use std::path::{Path, PathBuf};

#[unsugar::unsugar]
async fn f(name: Option<String>, default: &Path) -> usize {
    let owned;
    let path = match name {
        None => default,
        Some(name) => {
            owned = PathBuf::from(later(name).await);
            &owned
        }
    };
    path.as_os_str().len()
}

fn main() {
    println!("{:?}", run(f(Some("a".into()), Path::new("b"))));
}
