//! Converts what earlier releases wrote into the current model, as it is read.
//!
//! Journals are never rewritten, so these steps run on every read, and each must leave current data
//! as it is. `tests/release/` opens folders that the releases themselves wrote.
//!
//! Three things are elsewhere. A field that was simply added needs only `#[serde(default)]`.
//! `schedule/` keeps the pairing rules of format 1, so that an unfinished folder goes on with the
//! same games. `Folder::raise_format` marks an old folder before a new kind of entry is written to
//! it.

use serde_json::Value;

use crate::model::{ClassSettings, GameRecord, Reason, Tournament};
use crate::support::without_credentials;

/// Fills in `days_late`. Format 2 stored only the hours late, and counted a day for every 24 begun.
pub(super) fn tournament(tournament: &mut Tournament) {
    let former = tournament.former_entrants.iter_mut().map(|former| &mut former.entrant);
    let entrants = tournament.entrants.iter_mut().chain(former);
    for hand_in in entrants.filter_map(|entrant| entrant.hand_in.as_mut()) {
        let by_hours = hand_in.hours_late.map(|hours| (hours / 24.0).ceil() as u32);
        hand_in.days_late = hand_in.days_late.or(by_hours);
    }
}

/// Fills in `withdrawn`. Format 1 stored a withdrawn team's forfeit as a failure to start, and only
/// the fault's text told the two apart.
pub(super) fn game(record: &mut GameRecord) {
    for player in &mut record.players {
        if let Some(fault) = &player.fault
            && fault.reason == Reason::LaunchFailed
            && let Some(cause) = fault.detail.strip_prefix(&player.name)
        {
            player.withdrawn |= cause.starts_with(" could not be started: it was withdrawn (");
        }
    }
}

/// Removes credentials. Formats 1 and 2 logged a repository's address with the staff's token in it.
pub(super) fn build_log(text: &str) -> String {
    without_credentials(text)
}

/// Whether the folder should store the `typed` class settings as its own. Format 1 stored none, so
/// such a folder adopts them from the first command that resumes it and gives any.
pub fn adopts_class_settings(stored: &Tournament, typed: &ClassSettings) -> bool {
    stored.class.is_none() && *typed != ClassSettings::default()
}

/// Whether every field of the `stored` standings has the same value in the `current` ones. An
/// earlier release's standings lack the newer fields, which is no reason to rewrite them.
pub fn standings_agree(stored: &Value, current: &Value) -> bool {
    match (stored, current) {
        (Value::Object(stored), Value::Object(current)) => stored
            .iter()
            .all(|(key, stored)| current.get(key).is_some_and(|now| standings_agree(stored, now))),
        (Value::Array(stored), Value::Array(current)) => {
            stored.len() == current.len()
                && stored.iter().zip(current).all(|(stored, now)| standings_agree(stored, now))
        }
        _ => stored == current,
    }
}
