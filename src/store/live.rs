//! The games in play, which each running process posts for spectators. No result depends on them.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Folder;
use crate::model::{GameSoFar, GameSpec, MoveRecord, Rules, Snapshot, Turn, now_ms};
use crate::support::files::visible_entries;

const FOLDER: &str = "live";
/// A process posts at least this often, so a much older post is from one that died.
pub const HEARTBEAT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LiveGame {
    pub id: String,
    pub names: [String; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Snapshot>,
    pub moves: Vec<MoveRecord>,
    /// How many moves at the start of `moves` were a forced opening.
    #[serde(default)]
    pub opening_plies: usize,
    /// When the side to move was asked, in milliseconds since 1970.
    pub asked_at_ms: u64,
    /// When the game began, which tells this play of it from another.
    #[serde(default)]
    pub began_at_ms: u64,
    /// Whether the bots are still getting ready.
    #[serde(default)]
    pub is_starting: bool,
    /// The turn that is under way. It is `None` from a move until the next seat is asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<Turn>,
}

impl LiveGame {
    /// The game as it stands before its first free move.
    pub fn begun(spec: &GameSpec, so_far: GameSoFar) -> LiveGame {
        let now = now_ms();
        LiveGame {
            id: spec.id.clone(),
            names: spec.players.each_ref().map(|player| player.name.clone()),
            start: so_far.start.cloned(),
            moves: so_far.moves.iter().map(public_move).collect(),
            opening_plies: so_far.moves.len(),
            asked_at_ms: now,
            began_at_ms: now,
            is_starting: true,
            turn: None,
        }
    }

    pub fn start_clocks(&mut self) {
        self.is_starting = false;
        self.asked_at_ms = now_ms();
    }

    pub fn begin_turn(&mut self, turn: Turn) {
        self.turn = Some(turn);
        self.asked_at_ms = now_ms();
    }

    pub fn add(&mut self, played: &MoveRecord) {
        self.turn = None;
        self.moves.push(public_move(played));
        self.asked_at_ms = now_ms();
    }

    pub fn so_far<'a>(&'a self, rules: &'a Rules) -> GameSoFar<'a> {
        GameSoFar { rules, start: self.start.as_ref(), moves: &self.moves }
    }
}

/// The move without what spectators may not know.
fn public_move(played: &MoveRecord) -> MoveRecord {
    MoveRecord { private: None, ..played.clone() }
}

#[derive(Serialize, Deserialize)]
pub struct Post {
    pub at_ms: u64,
    pub games: Vec<LiveGame>,
}

/// The file in which one process posts its games. Dropping this removes the file.
pub struct Poster(PathBuf);

impl Poster {
    pub fn new(folder: &Folder, writer: &str) -> Poster {
        let _ = fs::create_dir(folder.path.join(FOLDER));
        Poster(folder.path.join(FOLDER).join(format!("{writer}.json")))
    }

    /// Writes in place, which is far cheaper than a rename. A reader that sees half a post tries
    /// again.
    pub fn post(&self, games: Vec<LiveGame>) {
        let write = || -> std::io::Result<()> {
            let json = serde_json::to_vec(&Post { at_ms: now_ms(), games })?;
            let mut file =
                File::options().create(true).write(true).truncate(false).open(&self.0)?;
            file.write_all(&json)?;
            file.set_len(json.len() as u64)
        };
        if let Err(cause) = write() {
            tracing::debug!(%cause, "cannot post the games in play");
        }
    }
}

impl Drop for Poster {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// The posts of the processes that are playing now. `None` if one was caught half written.
pub fn posts(folder: &Folder) -> Option<Vec<Post>> {
    let stale = 3 * HEARTBEAT;
    let mut posts = Vec::new();
    for path in visible_entries(&folder.path.join(FOLDER)).unwrap_or_default() {
        let modified = fs::metadata(&path).and_then(|file| file.modified());
        if modified.is_ok_and(|at| at.elapsed().unwrap_or_default() < stale) {
            posts.push(serde_json::from_slice(&fs::read(path).ok()?).ok()?);
        }
    }
    Some(posts)
}
