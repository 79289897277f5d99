//! Starts, limits, isolates, measures and ends the process trees of bots and builds.
//!
//! The referee never starts a submission itself. It starts a *keeper*, a small process that sets up
//! the isolation, starts the program and kills its whole tree afterwards. That way nothing outlives
//! a referee that is killed. Code that depends on the operating system is behind `os`, which is
//! `linux/` or `portable/`.
//!
//! Start with `spec.rs`, which describes a sandbox. `sandbox.rs` and `running.rs` are the referee's
//! side, and `keeper.rs` is the other. `grants/` decides what a program may see, and `timer.rs`
//! what time it is charged. `docs/isolation.md` states the promises to users.

mod batch;
mod closed_places;
mod control;
mod cores;
mod denial;
mod endpoint;
mod exit;
mod grants;
mod host;
mod host_watch;
mod isolation;
pub mod keeper;
mod lack;
mod log;
mod lookups;
mod meter;
mod omissions;
mod readings;
mod running;
mod sandbox;
mod spec;
mod starvation;
pub mod stopwatch;
mod storage;
mod timer;
pub mod tools;
mod unix;
mod usage;
mod view;
mod wanted_line;

#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod linux;
#[cfg(any(feature = "portable", not(target_os = "linux")))]
mod portable;

#[cfg(all(target_os = "linux", not(feature = "portable")))]
use linux as os;
#[cfg(any(feature = "portable", not(target_os = "linux")))]
use portable as os;

pub use batch::{BatchEnd, BatchLimits, run_looking_for, run_to_end};
pub use closed_places::ClosedPlaces;
pub use cores::{Cores, pin_this_thread, yield_to_everyone};
pub use denial::Denial;
pub use endpoint::{Endpoint, Port, SocketTable};
pub use exit::{Defect, Exit, LaunchError, Unlaunchable};
pub use grants::{Grants, Places};
pub use host::{
    available_memory, host_name, instruction_set, is_statically_linked, lift_inherited_limits,
    raise_descriptor_limit,
};
pub use host_watch::{FailedProgram, HostWatch, NEARLY_FULL, ensure_free_space};
pub use lack::{Lack, Python};
pub use log::Log;
pub use lookups::{Conduct, Lookups, complains_of_a_file};
pub use os::{ABILITIES, command_line};
pub use readings::Member;
pub use running::{Remains, Running};
pub use sandbox::{Sandbox, own_executable};
pub use spec::{Channel, Invocation, Mechanisms, SandboxSpec};
pub use storage::scratch_folder;
pub use timer::{Spent, Timer};
pub use unix::{die_of, hangups_are_ignored, wait_for_any};
pub use usage::{Excess, Usage};
pub use view::{View, without_dots};
pub use wanted_line::Sighting;
