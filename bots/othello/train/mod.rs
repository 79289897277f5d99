//! Generates all of SearchPlayer's data from the rules and a seed.

pub mod book;
pub mod errors;
pub mod generations;
mod model;
pub mod network;
mod network_model;
pub mod openings;
mod reproducible;
mod self_play;
mod slots;
