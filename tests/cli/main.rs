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
mod clocks;
mod closed;
mod cluster;
mod cluster_pieces;
mod copied;
mod disputes;
mod downloads;
mod engines;
mod faults;
mod fetching;
mod gradebook;
mod host;
mod identity;
mod isolation;
mod ladder;
mod manual;
mod marks;
mod memory;
mod one_team;
mod ordinary;
mod play;
mod readers;
mod recovery;
mod regrading;
mod repositories;
mod reruns;
mod rubrics;
mod saved_files;
mod schedules;
mod services;
mod tournament;
mod tricks;
mod typed;
mod whole_class;
mod withdrawals;
