//! Prints the graph of the `async fn` on standard input.

use std::error::Error;
use std::io;

use unsugar_compiler::{Edition, dump};

fn main() -> Result<(), Box<dyn Error>> {
    let function = syn::parse_str(&io::read_to_string(io::stdin())?)?;
    print!("{}", dump(&function, Edition::Since2024)?);
    Ok(())
}
