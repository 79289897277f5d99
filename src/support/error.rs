//! Tells the user's mistakes (exit 2) from our failures and the host's (exit 1).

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
