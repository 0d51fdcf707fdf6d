//! Unknown macros that change or move a stored variable. `changing_macro` and `visit` choose among the ways.

pub mod changing_macro;
pub mod forms;
pub mod heir;
pub mod keeper;
pub mod macro_copies;
pub mod refills;
pub mod spending;
pub mod surroundings;
pub mod using_up;
pub mod visit;
