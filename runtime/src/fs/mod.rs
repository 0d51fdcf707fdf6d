//! Files: through io_uring if the runtime was built with [`Io::Uring`](crate::Io::Uring), and
//! otherwise on the blocking pool.
//!
//! A write ends only when the kernel has taken the bytes, so its failure is its own result and
//! there is nothing to flush. Using a file outside a runtime panics.
//!
//! ```
//! use unsugar_runtime::{block_on, fs};
//!
//! let directory = tempfile::tempdir()?;
//! let path = directory.path().join("list");
//! block_on(async {
//!     fs::write(&path, "one\ntwo\n").await?;
//!     assert_eq!(fs::read_to_string(&path).await?.lines().count(), 2);
//!     std::io::Result::Ok(())
//! })?;
//! # std::io::Result::Ok(())
//! ```

/// A doc example that runs inside `block_on`, with `hello` in the file at `path`.
macro_rules! example {
    ($($line:expr),+ $(,)?) => {
        concat!(
            "```\n# use unsugar_runtime::fs::{self, File};\n# unsugar_runtime::block_on(async {\n",
            "# let directory = tempfile::tempdir()?; let path = directory.path().join(\"file\");\n",
            "# std::fs::write(&path, \"hello\")?;\n",
            $($line, "\n",)+
            "# std::io::Result::Ok(()) }).unwrap();\n```",
        )
    };
}

mod file;
pub(crate) mod job;
mod lane;
mod receipts;
mod running;
mod whole;

pub use self::file::File;
pub use self::whole::{read, read_to_string, write};
