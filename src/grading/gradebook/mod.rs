//! Fills in one column of the sheet that a course platform exported, and changes nothing else.

mod fill;
mod layout;
mod matching;
mod moodle;
mod remark;

pub use fill::{Filled, fill};
pub use remark::{Person, Remark, SheetRow};
