//! What a grading service needs besides a result file, such as a package to upload.
//!
//! A new service touches `report/services.rs` for its result file, `cli/autograde.rs` for its
//! `GradesFormat` and `is_for_service`, and `docs/rubrics.md`. PrairieLearn needs no more. A service that
//! takes a package also gets a file here, and a command like `cli/gradescope.rs` that `cli/mod.rs`
//! lists.

pub mod gradescope;
