//! The referee and the tournament runner, driven through the executable with real processes.

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod autograde;
mod bad_input;
mod blame;
mod builds;
mod check;
mod class;
mod class_settings;
#[cfg(target_os = "linux")]
mod clocks;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod closed;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod cluster;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod cluster_pieces;
mod compare;
mod copied;
mod disputes;
mod downloads;
mod engines;
mod faults;
mod fetching;
mod gradebook;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod host;
mod identity;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod isolation;
mod ladder;
#[cfg(any(feature = "portable", not(target_os = "linux")))]
mod laptop;
mod manual;
mod marks;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod memory;
mod night;
mod one_team;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod ordinary;
mod play;
mod playing_ahead;
mod readers;
mod recovery;
mod regrading;
mod repositories;
mod reruns;
mod reviews;
mod rubrics;
mod saved_files;
mod schedules;
mod services;
mod starters;
mod tournament;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod tricks;
mod typed;
mod walk_throughs;
mod whole_class;
mod withdrawals;
