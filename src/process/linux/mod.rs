//! The Linux side of `os`. `portable/` has the same items for a Mac.
//!
//! Kernels and containers each forbid different features, so there is one file for each mechanism
//! of isolation, and `confinement.rs` combines those that work. Start there. `call_rules.rs` lists
//! the system calls that are restricted, and `supervisor.rs` answers those that go to the keeper.
//! `starter.rs` puts each program under the restrictions.
//! `tree.rs`, `times.rs`, `mappings.rs` and `machine.rs` only measure.
#![allow(unsafe_code)]

mod call;
mod call_rules;
mod confinement;
mod file_calls;
mod files;
mod landlock;
mod machine;
mod mappings;
mod mount_flags;
mod mounts;
mod namespaces;
mod network;
mod other_user;
mod own_folders;
mod own_processes;
mod seccomp;
mod segments;
mod sockets;
mod spawn;
mod starter;
mod supervisor;
mod times;
mod tree;

use super::readings::Abilities;

pub use self::confinement::{Confinement, enter};
pub use self::landlock::landlock_guards_signals;
pub use self::starter::Starter;
pub use machine::{
    CoreClaim, allocatable_memory, allowed_cores, available_memory, claim, current_core,
    forbids_programs, full_speed_cores, instruction_set, is_claimed, out_of_memory_kills,
    pin_this_thread, reserve, shared_memory_in_use, yield_to_everyone,
};
pub use mappings::{footprint, shared_memory};
pub use times::{core_times, is_runnable, own_wait, process_cpu_time, thread_times, totals};
pub use tree::{children, command_line, descendants, own_executable, parent, unlinked_bytes};

pub const ABILITIES: Abilities = Abilities {
    isolates: true,
    adopts_orphans: true,
    limits_address_space: true,
    has_exact_cpu_times: true,
};
