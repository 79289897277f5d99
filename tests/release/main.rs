//! What the releases promised: scripts written against them work, and their results folders open.

#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code)]
#[path = "../web/http.rs"]
mod http;

mod decisions;
mod fixtures;
mod folders;
mod format_2;
mod interface;
mod outputs;
