//! Hands the missing games to Slurm or GNU parallel, in pieces for `testgame work`.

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
