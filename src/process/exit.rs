//! How a program ended, or why it never started.

use std::fmt;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::support::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    DiskLimit,
}

impl Exit {
    /// Shells and JVMs pass a fatal signal on as a status of 128 more.
    fn signal(self) -> Option<i32> {
        match self {
            Exit::Signal(signal) => Some(signal),
            Exit::Status(status @ 129..160) => Some(status - 128),
            Exit::Status(_) | Exit::DiskLimit => None,
        }
    }

    /// Whether the program died of a signal that a user, a cluster or the kernel stops programs
    /// with.
    pub fn may_come_from_outside(self) -> bool {
        matches!(self.signal(), Some(libc::SIGTERM | libc::SIGKILL | libc::SIGINT | libc::SIGHUP))
    }

    /// Whether the processor refused one of the program's instructions.
    pub fn is_illegal_instruction(self) -> bool {
        self.signal() == Some(libc::SIGILL)
    }
}

fn describe(signal: i32) -> String {
    let (name, meaning) = match signal {
        libc::SIGSEGV => ("SIGSEGV", ": a bad pointer or index, or a stack overflow"),
        libc::SIGABRT => ("SIGABRT", ": a failed assertion or an uncaught exception"),
        libc::SIGFPE => ("SIGFPE", ": an integer division by zero"),
        libc::SIGILL => ("SIGILL", ": a missing return, or code built for another processor"),
        libc::SIGBUS => ("SIGBUS", ": a bad memory access"),
        libc::SIGTRAP => ("SIGTRAP", ": a breakpoint or a failed check"),
        libc::SIGKILL => ("SIGKILL", ""),
        libc::SIGTERM => ("SIGTERM", ""),
        libc::SIGINT => ("SIGINT", ""),
        libc::SIGHUP => ("SIGHUP", ""),
        libc::SIGPIPE => ("SIGPIPE", ""),
        libc::SIGALRM => ("SIGALRM", ""),
        _ => return format!("signal {signal}"),
    };
    format!("signal {signal} ({name}{meaning})")
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (*self, self.signal()) {
            (Exit::Signal(signal), _) => write!(f, "was killed by {}", describe(signal)),
            (Exit::Status(status), None) => write!(f, "exited with status {status}"),
            (Exit::Status(status), Some(signal)) => {
                write!(f, "exited with status {status}, the mark of {}", describe(signal))
            }
            (Exit::DiskLimit, _) => f.write_str("went over the limit on bytes written to disk"),
        }
    }
}

/// Why a program did not start.
pub enum LaunchError {
    Program(Unlaunchable),
    /// Anything that is not known to be the program's fault.
    Host(anyhow::Error),
}

impl From<anyhow::Error> for LaunchError {
    fn from(cause: anyhow::Error) -> LaunchError {
        LaunchError::Host(cause)
    }
}

/// A program that the kernel refuses to execute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{} {defect}", quote(.program))]
pub struct Unlaunchable {
    pub program: String,
    pub defect: Defect,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Defect {
    #[error("needs an interpreter or loader that is missing; check its #! line and line ends")]
    NoInterpreter,
    #[error("was not found; check the path")]
    NotFound,
    #[error("is not executable; run chmod +x on it")]
    NotExecutable,
    #[error("is not a program for this machine; build it here")]
    WrongFormat,
    #[error("has a command line that cannot be passed on; shorten it")]
    BadCommandLine,
}

impl Unlaunchable {
    /// `None` if the error from `exec` says nothing against the program.
    pub fn of(program: &str, cause: &io::Error) -> Option<Unlaunchable> {
        let defect = match cause.raw_os_error() {
            Some(libc::ENOENT) if Path::new(program).exists() => Defect::NoInterpreter,
            Some(libc::ENOENT | libc::ENOTDIR | libc::ELOOP | libc::ENAMETOOLONG) => {
                Defect::NotFound
            }
            Some(libc::EACCES | libc::EISDIR) => Defect::NotExecutable,
            Some(libc::ENOEXEC) => Defect::WrongFormat,
            #[cfg(target_os = "macos")]
            Some(libc::EBADARCH | libc::EBADEXEC | libc::EBADMACHO) => Defect::WrongFormat,
            Some(libc::E2BIG) | None => Defect::BadCommandLine,
            Some(_) => return None,
        };
        Some(Unlaunchable { program: program.into(), defect })
    }
}
