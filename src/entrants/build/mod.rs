//! Copies a submission, builds it in a sandbox, and finds the bot in what was built.

mod build_dir;
mod builder;
mod choose_bot;
mod compile;
mod copy;
mod diagnosis;
mod error;
mod git;
mod java;
mod overlay;
mod ready;
mod self_test;
mod staff_command;

pub use build_dir::BuildContext;
pub use builder::{builtin_build, log_excerpt, prepare};
pub use error::{FailedCommand, Problem, Unreachable, Warning};
pub use git::branches;
pub use overlay::keep_overlay;
pub use self_test::{SelfTestResult, self_test};
pub use staff_command::run_staff_command;
