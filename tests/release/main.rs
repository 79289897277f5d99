//! What release 0.1.0 promised: scripts written against it work, and its results folders open.

#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code)]
#[path = "../web/http.rs"]
mod http;

mod decisions;
mod fixtures;
mod folders;
mod interface;
mod outputs;
