//! What is published, which depends on where a text came from and never on how it looks.
//!
//! Text from a bot, a build or the host is private unless logs are asked for. The reason for a
//! withdrawal, and the secrets of a game with hidden information, always are.

use crate::model::record::{FaultRecord, GameRecord};
use crate::standings::Standings;
use crate::store::Ledger;

/// What the person who publishes the pages has chosen.
#[derive(Clone)]
pub struct Publication {
    pub title: Option<String>,
    /// Whether to include what bots printed, build problems and host names.
    pub logs: bool,
}

impl Publication {
    pub(super) fn standings(&self, ledger: &Ledger) -> Standings {
        let mut standings = Standings::of(ledger);
        if ledger.game.needs_secret_seed() {
            // Every deal follows from it.
            standings.settings.seed = 0;
        }
        for row in &mut standings.standings {
            row.withdrawn = row.withdrawn.as_ref().map(|_| "withdrawn by the staff".into());
            if !self.logs && row.problem.is_some() {
                row.problem = Some("it could not be built or started".into());
            }
        }
        let rejected = standings.round.iter_mut().flat_map(|round| &mut round.rejected);
        for note in rejected.filter(|_| !self.logs) {
            note.problem = "it could not be fetched, built or started".into();
        }
        standings
    }

    pub(super) fn record(&self, mut record: GameRecord) -> GameRecord {
        if record.course.as_ref().is_some_and(|course| course.game.needs_secret_seed()) {
            // The pair's other game has the same deal, and may still be in play.
            record.seed = 0;
        }
        record.moves.iter_mut().for_each(|played| played.private = None);
        if !self.logs {
            record.host.clear();
        }
        for player in &mut record.players {
            let was_withdrawn = player.was_withdrawn();
            for fault in player.fault.iter_mut().chain(&mut player.warnings) {
                if was_withdrawn {
                    fault.detail = format!("{} was withdrawn.", player.name);
                } else if !self.logs {
                    fault.detail = public_detail(&player.name, fault);
                }
            }
            player.stderr_tail.take_if(|_| !self.logs);
        }
        let faults = record.players.iter().filter_map(|player| player.fault.as_ref());
        let details: Vec<_> = faults.map(|fault| fault.detail.as_str()).collect();
        // The referee's verdict is made of the details of its faults.
        let verdict =
            record.ruling.as_mut().map_or(&mut record.result, |ruling| &mut ruling.replaced);
        verdict.detail = (!details.is_empty()).then(|| details.join(" "));
        record
    }
}

fn public_detail(name: &str, fault: &FaultRecord) -> String {
    fault.public_detail.clone().unwrap_or_else(|| format!("{name} {}.", fault.reason.in_words()))
}
