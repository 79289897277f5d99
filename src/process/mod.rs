//! Starts, limits, isolates and ends process trees. `docs/isolation.md` explains the design.

mod batch;
mod control;
mod cores;
mod endpoint;
mod host;
mod isolation;
pub mod keeper;
mod log;
mod running;
mod sandbox;
pub mod stopwatch;
mod storage;
mod unix;
mod usage;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
mod portable;

#[cfg(target_os = "linux")]
use linux as os;
#[cfg(not(target_os = "linux"))]
use portable as os;

pub use batch::{BatchEnd, BatchLimits, run_to_end};
pub use control::Exit;
pub use cores::{Cores, pin_this_thread, yield_to_everyone};
pub use endpoint::{Channel, Endpoint, Port, SocketTable};
pub use host::{
    HostWatch, available_memory, ensure_free_space, host_name, lift_inherited_limits,
    raise_descriptor_limit,
};
pub use isolation::Mechanisms;
pub use log::Log;
pub use running::Running;
pub use sandbox::{Invocation, Sandbox, SandboxSpec, own_executable};
pub use storage::scratch_folder;
pub use unix::{hangups_are_ignored, wait_for_any};
pub use usage::Excess;
