//! What files and folders hold: programs, archives, projects, Java entries and TOML.

pub mod archive;
pub mod command;
pub mod config;
pub mod digest;
pub mod java;
pub mod kind;
pub mod project;
