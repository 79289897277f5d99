//! Hands the missing games to a scheduler, Slurm or GNU parallel, in pieces for `testgame work`.
//!
//! Workers share nothing but the results folder, so a scheduler only has to start, list and cancel
//! them. Start at `drive.rs`, which does that through the [`Cluster`] trait.

mod choice;
mod drive;
mod interface;
mod parallel;
mod pieces;
mod slurm;
mod slurm_facts;
mod split;
mod tool;

pub use choice::{ClusterChoice, Scheduler};
pub use drive::play_missing;
pub use interface::Cluster;
pub use pieces::Piece;
pub use slurm::cancel_queued_tasks;
