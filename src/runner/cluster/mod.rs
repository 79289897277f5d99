//! Hands the missing games to Slurm or GNU parallel, as shards for `testgame work`.

mod choice;
mod drive;
mod interface;
mod parallel;
mod slurm;
mod tool;

pub use choice::{ClusterChoice, Scheduler};
pub use drive::play_missing;
pub use interface::Cluster;
