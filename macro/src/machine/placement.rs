/// An `impl` block can import nothing, so there a call of this by an imported name is an error that
/// shows the name.
#[doc(hidden)]
#[macro_export]
macro_rules! __nothing {
    () => {};
}
