//! Tells what files and folders hold: programs, archives, projects, Java bots and TOML. Reading and
//! building both ask these questions, and have to get the same answers. Start with `project.rs`.

pub mod archive;
pub mod command;
pub mod config;
pub mod digest;
pub mod java;
mod java_source;
pub mod kind;
pub mod project;
pub mod search;
