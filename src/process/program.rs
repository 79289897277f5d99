//! A program that a keeper is about to start.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::fd::BorrowedFd;

/// It starts in a process group of its own.
pub struct Program<'a> {
    /// Looked for on `PATH` unless it has a slash.
    pub file: &'a str,
    /// The first is the name that it sees as its own.
    pub arguments: Vec<&'a str>,
    /// All of its variables.
    pub environment: BTreeMap<OsString, OsString>,
    /// Its stdin, stdout and stderr.
    pub streams: [BorrowedFd<'a>; 3],
    /// As with `ulimit -v`, allocations past this many bytes fail.
    pub address_space: Option<u64>,
}
