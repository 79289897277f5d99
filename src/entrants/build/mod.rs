//! Copies a submission, builds it in a sandbox, and finds the bot in what was built.

mod build_dir;
mod builder;
mod choose_bot;
mod compile;
mod copy;
mod crates;
mod diagnosis;
mod error;
mod git;
mod java;
mod links;
mod overlay;
mod ready;
mod self_test;
mod staff_command;

pub use build_dir::{BuildContext, cargo_home};
pub use builder::{builtin_build, log_excerpt, prepare, set_aside};
pub use error::{FailedCommand, Missing, Problem, Warning};
pub use git::branches;
pub use overlay::{keep_overlay, keep_test_files};
pub use self_test::{SelfTestResult, self_test};
pub use staff_command::run_staff_command;
