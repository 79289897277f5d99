//! The conditions of a game that depend on the host and the command, and so are not part of its
//! [`GameSpec`](crate::model::GameSpec).

use std::path::PathBuf;
use std::sync::Arc;

use crate::process::{Channel, Grants, Mechanisms};

#[derive(Clone, Debug)]
pub struct Conditions {
    pub mechanisms: Mechanisms,
    /// Whether a bot is stopped on its opponent's turn.
    pub freeze: bool,
    /// The cores that bots may run on. An empty list allows every core.
    pub cores: Vec<usize>,
    /// What isolated bots may use. `None` without isolation, where they can use all that we can.
    pub grants: Option<Arc<Grants>>,
    /// The results folder, from which programs' relative paths start.
    pub root: PathBuf,
    /// Whether bots' writes last from game to game.
    pub keep_files: bool,
}

/// What the games are for, where that changes how they are run.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Ordinary,
    /// A worker plays the games. A cluster that ends the worker may kill its bots first.
    OnCluster,
    /// One bot plays itself, so both go by the same name in their protocol.
    SelfPlay,
    /// The bots are only started, to see whether they get ready.
    StartOnly,
    /// A short game that counts for nothing, and shows how a new build behaves.
    Rehearsal,
    /// The bots are told that the game is untimed, but the clock still ends it.
    SeeminglyUntimed,
}

impl Conditions {
    /// The names of the kinds of isolation that a game over these channels goes without.
    pub fn not_enforced(&self, channels: [Channel; 2]) -> Vec<String> {
        let mut open = self.mechanisms.not_enforced();
        let shares_port = channels.iter().any(|&wanted| self.mechanisms.grant(wanted) != wanted);
        if shares_port && !open.contains(&"network") {
            open.push("network");
        }
        if !self.freeze {
            open.push("freezing");
        }
        open.into_iter().map(String::from).collect()
    }
}
