//! Starts, limits, isolates and ends process trees. `docs/isolation.md` explains the design.

mod batch;
mod cell;
mod control;
mod cores;
mod door;
mod host;
mod isolation;
pub mod keeper;
mod log;
mod running;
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

pub use batch::{BatchLimits, Ending, run_to_end};
pub use cell::{Cell, CellSpec, Invocation, own_executable};
pub use control::Exit;
pub use cores::{Cores, pin_this_thread, yield_to_everyone};
pub use door::{Channel, Door, Port, SocketTable};
pub use host::{
    HostWatch, available_memory, ensure_free_space, host_name, lift_inherited_limits,
    raise_descriptor_limit,
};
pub use isolation::Mechanisms;
pub use log::Log;
pub use running::Running;
pub use storage::scratch_folder;
pub use unix::{hangups_are_ignored, wait_for_any};
pub use usage::Excess;
