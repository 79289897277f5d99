//! Copies a submission, builds it in a sandbox, and finds the bot in what was built.
//!
//! A build runs a team's code, so its commands go through `BuildDir`, which limits and logs them. A
//! failure is either the team's or the host's, and `error.rs` keeps the two apart. Start with
//! `prepare` in `builder.rs`.

mod build_dir;
mod builder;
mod choose_bot;
mod compile;
mod copy;
mod crates;
mod diagnosis;
mod entry;
mod error;
mod failed_command;
mod git;
mod java;
mod overlay;
mod problem;
mod python;
mod repair;
mod self_test;
mod staff_command;
mod warning;

pub use build_dir::{BuildContext, cargo_home};
pub use builder::{
    builtin_build, builtin_contestant, is_builtin_build, log_excerpt, prepare, set_aside,
};
pub use failed_command::Missing;
pub use git::branches;
pub use overlay::{keep_overlay, keep_test_files};
pub use problem::Problem;
pub use self_test::{SelfTestEnd, self_test};
pub use staff_command::run_staff_command;
pub use warning::Warning;
