//! Turns what earlier releases wrote into today's model, as it is read.
//!
//! A field that was simply added needs nothing here, only `#[serde(default)]`. The pairing rules of
//! format 1 are not here either: `schedule/` keeps them, so that an unfinished folder goes on with the
//! same games. Journals are never rewritten, so these steps run on every read, and each must leave
//! today's data as it is. `tests/release/` opens folders that the releases themselves wrote.

use serde_json::Value;

use crate::model::class::ClassSettings;
use crate::model::record::{GameRecord, Reason};
use crate::model::tournament::Tournament;
use crate::support::text::without_credentials;

/// Format 2 stored how late a hand-in was only in hours, and counted a day for each 24 of them.
pub(super) fn tournament(tournament: &mut Tournament) {
    let former = tournament.former_entrants.iter_mut().map(|former| &mut former.entrant);
    let entrants = tournament.entrants.iter_mut().chain(former);
    for hand_in in entrants.filter_map(|entrant| entrant.hand_in.as_mut()) {
        let by_hours = hand_in.hours_late.map(|hours| (hours / 24.0).ceil() as u32);
        hand_in.days_late = hand_in.days_late.or(by_hours);
    }
}

/// Format 1 stored a withdrawn team's forfeit as a failure to start, and said why only in words.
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

/// Formats 1 and 2 logged the address of a repository with the staff's token in it.
pub(super) fn build_log(text: &str) -> String {
    without_credentials(text)
}

/// Format 1 did not store the class's settings. Such a folder adopts those that are `typed` with the
/// first command that resumes it.
pub fn adopts_class_settings(stored: &Tournament, typed: &ClassSettings) -> bool {
    stored.class.is_none() && *typed != ClassSettings::default()
}

/// Whether all that the `stored` standings say is still so. Those of an earlier release lack today's
/// newer fields, which is no reason to write to a folder that was only meant to be read.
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
