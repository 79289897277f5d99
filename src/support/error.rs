//! The error for the user's own mistakes, which end the program with exit code 2.
//!
//! An error of no particular type is the host's or ours, and gives exit code 1. A team's fault is
//! never such an error: see `BuildError`, `LaunchError` and `Fault`.

use std::fmt;

/// Bad usage or input. The message names the thing, the cause and the way out.
#[derive(Debug)]
pub struct BadInput(pub String);

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

/// Builds an [`anyhow::Error`] that ends the program with exit code 2.
macro_rules! bad_input {
    ($($message:tt)*) => {
        anyhow::Error::new($crate::support::error::BadInput(format!($($message)*)))
    };
}

/// Returns early with a [`BadInput`], as itself or inside an [`anyhow::Error`].
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::support::error::BadInput(format!($($message)*)).into())
    };
}

pub(crate) use {bad_input, refuse};
