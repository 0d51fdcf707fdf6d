//! Compiles small programs against `unsugar`, and checks what the compiler says about them.
//!
//! A program marks each diagnostic that it expects on the line where it must appear:
//!
//! ```text
//! text.len() //~ error: E0382
//! let spare = 1; //~ warning: unused_variables
//! ```
//!
//! A mark gives a code, a lint or a part of the message. Every diagnostic needs a mark of its own,
//! so a repeated one fails the test, and the rest of rustc's wording is free to change.

mod diagnostic;
mod library;
mod marks;
mod program;

pub use diagnostic::Diagnostic;
pub use marks::{Mark, marks};
pub use program::{Program, rust_files};
