macro_rules! tri {
    ($result:expr) => {
        match $result {
            Ok(it) => it,
            Err(error) => return Err(error),
        }
    };
}

fn decode<T: Default>(text: &str) -> Result<T, usize> {
    if text.is_empty() { Ok(T::default()) } else { Err(text.len()) }
}

#[unsugar::unsugar]
async fn port_of(text: String) -> Result<u16, usize> {
    let (_host, port): (String, u16) = tri!(decode(&text));
    pause().await;
    let Some(offset): Option<u16> = tri!(decode(&text)) else { return Ok(port) };
    Ok(port + offset)
}

fn main() {
    println!("{:?} {:?}", run(port_of(String::new())), run(port_of("text".into())));
}
