//! Reads the downloads of course platforms, with one file for each platform.
//!
//! To add a platform, write a file that defines a [`PlatformReader`], and put it in [`PLATFORMS`].
//! Recognising a download, `--platform` and the messages about platforms all work from that list alone.
//! `blackboard.rs` is a short example.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;
mod reader;

pub use reader::{Download, Naming, PlatformReader};

/// Every platform, in the order in which messages list them.
pub const PLATFORMS: &[PlatformReader] =
    &[canvas::READER, moodle::READER, gradescope::READER, blackboard::READER, brightspace::READER];

/// The value of `--platform` for a class that came from no platform.
pub const FOLDERS: &str = "folders";

pub fn platform_names() -> Vec<String> {
    PLATFORMS.iter().map(|one| one.name.to_lowercase()).chain([FOLDERS.into()]).collect()
}
