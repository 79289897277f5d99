//! This machine's name and memory, and the limits that our programs inherit from it.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::os;
use crate::model::Bytes;

/// The limits of an ordinary machine, which a program may count on. Apple's processors take a guard
/// page out of the stack.
pub const USUAL_STACK: u64 = (8 << 20) - if cfg!(target_os = "macos") { 16 << 10 } else { 0 };
pub const USUAL_DESCRIPTORS: u64 = 1024;

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

pub fn available_memory() -> Option<Bytes> {
    os::available_memory().map(Bytes)
}

/// A hash that differs between two processors if one has instructions that the other lacks.
pub fn instruction_set() -> u64 {
    crate::support::files::stable_hash(&[&os::instruction_set()])
}

/// Raises the limit on open files toward `wanted`, and returns the new limit.
pub fn raise_descriptor_limit(wanted: u64) -> u64 {
    raise_limit(Resource::Nofile, wanted).unwrap_or(u64::MAX)
}

/// Lifts, as far as we may, the `ulimit`s that bots would inherit and die of. Returns the limits
/// that remain on memory and on processor seconds.
pub fn lift_inherited_limits() -> (Option<Bytes>, Option<u64>) {
    let lifted = [Resource::As, Resource::Data, Resource::Cpu, Resource::Fsize, Resource::Nproc];
    let [address_space, data, seconds, ..] = lifted.map(|resource| raise_limit(resource, u64::MAX));
    // A larger stack than the usual would change how threads are laid out.
    raise_limit(Resource::Stack, USUAL_STACK);
    raise_limit(Resource::Nofile, USUAL_DESCRIPTORS);
    (address_space.into_iter().chain(data).min().map(Bytes), seconds)
}

/// Returns the new limit, or `None` if there is no limit.
fn raise_limit(resource: Resource, wanted: u64) -> Option<u64> {
    let Rlimit { current, maximum } = getrlimit(resource);
    let raised = wanted.min(maximum.unwrap_or(u64::MAX)).max(current?);
    let _ =
        setrlimit(resource, Rlimit { current: (raised != u64::MAX).then_some(raised), maximum });
    getrlimit(resource).current
}

/// Whether this executable runs without the machine's libraries.
pub fn is_statically_linked() -> bool {
    cfg!(target_feature = "crt-static")
}
