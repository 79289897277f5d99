//! Fills in one column of the sheet that a course platform exported, and changes nothing else, so
//! that the platform can import it again. Start at [`fill()`].
//!
//! A plain CSV with a known identifier needs no code. A platform with rules of its own touches
//! `layout.rs` (`Importer`, `importer`, `is_titled`, `objection` and `maximum`), `sheet_remarks` in
//! `fill.rs`, and `docs/grading.md`. A new heading for an identifier goes in `model/identifier.rs`.

mod fill;
mod layout;
mod matching;
mod moodle;

pub use fill::fill;
