//! Turns what the user named (players, classes, rosters and TOML files) into submissions.
//!
//! Nothing may be dropped or guessed in silence. Input that could be read in two ways is refused,
//! and whatever is merged, renamed or left out is noted in an [`Account`], which the user is shown.
//! Start with `arguments.rs`. `enrol.rs` then matches the submissions with a folder's entrants.

mod account;
mod arguments;
mod class;
mod enrol;
mod folders;
mod members;
mod names;
mod partners;
mod platforms;
mod player;
mod program;
mod recognise;
mod repository;
mod roster;
pub mod table;
mod team_row;
mod unknown_download;

pub use account::Account;
pub use arguments::EntrantReader;
pub use enrol::{PendingBuild, check_unchanged, enrol, keep_moves, no_longer_listed};
pub use platforms::platform_names;
pub use player::{PlayerReader, split_name};
pub use recognise::recognise;
