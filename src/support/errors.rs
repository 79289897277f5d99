//! The one way to turn down what a user gave us. A refusal ends the program with exit code 2.
//!
//! Any other error is the host's or ours, and gives exit code 1. A team's fault is neither: see
//! `BuildError`, `LaunchError` and `Fault`.
//!
//! A refusal is a sentence and not an enum, because no caller reacts to which one it is. Write the
//! sentence where the input is checked, and name the thing, the cause and the way out.

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// Makes a [`Refusal`] from a format string, as `anyhow!` makes an error.
macro_rules! refusal {
    ($($message:tt)*) => {
        $crate::support::Refusal(format!($($message)*))
    };
}

/// Returns early with a [`Refusal`], as `bail!` does with an error.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::support::refusal!($($message)*).into())
    };
}

pub(crate) use {refusal, refuse};
