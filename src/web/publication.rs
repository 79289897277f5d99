//! What is published. Unless logs are asked for, it removes them, host names and local paths.

use crate::model::record::{GameRecord, Reason, Verdict};
use crate::standings::Standings;
use crate::store::Ledger;

/// What the person who publishes the pages has chosen.
#[derive(Clone)]
pub struct Publication {
    pub title: Option<String>,
    /// Whether to include bots' logs, build problems and host names.
    pub logs: bool,
}

impl Publication {
    pub(super) fn standings(&self, ledger: &Ledger) -> Standings {
        let mut standings = Standings::of(ledger);
        if ledger.game.hides() {
            // Every deal follows from it.
            standings.settings.seed = 0;
        }
        if !self.logs {
            let problems = standings.standings.iter_mut().filter_map(|row| row.problem.as_mut());
            problems.for_each(|problem| *problem = "it could not be built or started".into());
        }
        standings
    }

    pub(super) fn record(&self, mut record: GameRecord) -> GameRecord {
        if record.course.as_ref().is_some_and(|course| course.game.hidden) {
            // The pair's other game has the same deal, and may still be in play.
            record.seed = 0;
        }
        record.moves.iter_mut().for_each(|played| played.private = None);
        if self.logs {
            return record;
        }
        record.host.clear();
        let mut verdicts: Vec<&mut Verdict> = vec![&mut record.result];
        verdicts.extend(record.ruling.as_mut().map(|ruling| &mut ruling.replaced));
        for player in &mut record.players {
            player.stderr_tail = None;
            for warning in &mut player.warnings {
                warning.detail = format!("{} {}.", player.name, warning.reason.in_words());
            }
            let Some(fault) = &mut player.fault else { continue };
            let public = match fault.reason {
                // The cause is the system's message or a compiler's.
                Reason::LaunchFailed => format!("{} could not be started.", player.name),
                _ => without_paths(&fault.detail),
            };
            // A verdict's detail is made of the details of its faults.
            for detail in verdicts.iter_mut().filter_map(|verdict| verdict.detail.as_mut()) {
                *detail = detail.replace(&fault.detail, &public);
            }
            fault.detail = public;
        }
        record
    }
}

/// Hides local paths. A fault quotes the bot's bad reply, which is often a line of debug output.
fn without_paths(text: &str) -> String {
    let is_break = |c: char| c.is_whitespace() || "\"'`=:,;()[]".contains(c);
    let hide = |piece: &str| {
        let word = piece.trim_end_matches(is_break);
        let is_path = word.len() > 1 && ["/", "~/"].iter().any(|root| word.starts_with(root));
        if is_path { piece.replacen(word, "[path]", 1) } else { piece.into() }
    };
    text.split_inclusive(is_break).map(hide).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_go_and_other_slashes_stay() {
        let line = r#"sent "book=/home/a/b.txt, 1/2 / </b> ~/x" at move 1"#;
        assert_eq!(without_paths(line), r#"sent "book=[path], 1/2 / </b> [path]" at move 1"#);
    }
}
