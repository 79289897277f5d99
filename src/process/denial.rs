//! What the sandbox kept a program from doing, so that a verdict can say so.

use serde::{Deserialize, Serialize};

use super::spec::SandboxSpec;

/// Something that works outside the sandbox, and that failed inside it. `report/denials.rs` words it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Denial {
    /// A write outside the places where the program may write.
    Write,
    /// A freeze made a wait such as `epoll_wait` fail with EINTR.
    InterruptedWait,
}

/// Adds what a program's own error messages show to the denials that its keeper saw.
pub fn with_those_in_log(
    mut denials: Vec<Denial>,
    log: &str,
    spec: &SandboxSpec,
    was_frozen: bool,
) -> Vec<Denial> {
    if spec.mechanisms.namespaces && log.contains("Read-only file system") {
        denials.push(Denial::Write);
    }
    if was_frozen && log.contains("Interrupted system call") {
        denials.push(Denial::InterruptedWait);
    }
    denials
}
