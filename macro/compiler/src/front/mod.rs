//! What can be told from the item's tokens alone: options, signatures, and what names are taken for.

pub mod attributes;
pub mod blocks;
pub mod cfg;
pub mod container;
pub mod crate_files;
pub mod describe;
pub mod edition;
pub mod forbidden;
pub mod function;
pub mod grouping;
#[cfg(feature = "outline")]
pub mod hygiene;
pub mod invocation;
pub mod limits;
pub mod objects;
pub mod options;
pub mod own_macros;
pub mod recursion;
pub mod signature;
pub mod spelling;
pub mod tokens;
