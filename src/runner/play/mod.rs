//! Plays games on this machine, and stores their results.
//!
//! `dispatcher.rs` is the loop. It takes games from `queue.rs` and hands them to the threads of
//! `slots.rs`. Only that loop writes to the disk, so a slow disk never delays a bot's clock.

mod ahead;
pub(super) mod dispatcher;
pub(super) mod queue;
pub mod single_game;
mod slots;
pub(super) mod standings_writer;
mod throttle;
mod turns;
mod voids;
mod watch;
pub mod worker;

pub use queue::Shard;
pub use standings_writer::{open_results, open_round};
