//! Reads the downloads of course platforms, with one file for each platform.
//!
//! To add a platform, write a file that defines a [`PlatformReader`], and put it in [`PLATFORMS`].
//! Recognising a download, and the messages that name the platforms, work from that list alone.
//! `blackboard.rs` is a short example. `--platform` accepts the names in `model::class::Platform`.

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
