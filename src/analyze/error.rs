//! Why an analysis stops. `cli/analyze.rs` words the cases whose remedy is on the command line.

use std::io;

pub enum AnalyzeError {
    /// The file holds no position or game.
    EmptyFile {
        file: String,
    },
    /// An exact solution was asked for, but would take too long.
    TooManyEmpties {
        file: String,
        line: usize,
        empties: u32,
        limit: u32,
    },
    /// Several threads were asked for, but the player can use only one.
    SingleThreadedPlayer,
    Other(anyhow::Error),
}

impl From<anyhow::Error> for AnalyzeError {
    fn from(cause: anyhow::Error) -> AnalyzeError {
        AnalyzeError::Other(cause)
    }
}

impl From<io::Error> for AnalyzeError {
    fn from(cause: io::Error) -> AnalyzeError {
        AnalyzeError::Other(cause.into())
    }
}
