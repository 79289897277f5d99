//! Copies a submission, builds it in a sandbox, and finds the bot in what was built.

mod build_dir;
mod builder;
mod choose_bot;
mod compile;
mod error;
mod fetch;
mod java;
mod self_test;

pub use build_dir::BuildContext;
pub use builder::{builtin_build, end_of_log, prepare};
pub use error::{FailedCommand, Problem, Warning};
pub use self_test::{SelfTestResult, self_test};
