//! Copies a game's record for a team or a spectator, without what that reader may not see.
//!
//! The copy is built field by field, with no `..`, so a new field of a record does not compile
//! until someone has decided who may see it. Whether a text is private depends on where it came
//! from, and never on how it looks.

use super::record::{FaultRecord, GameRecord, MoveRecord, Overruled, PlayerRecord, Verdict};

#[derive(Clone, Copy)]
pub enum RecordReader {
    /// The team in this seat. It gets all that is its own, and of its opponent only the moves, what
    /// they cost, and the kind of any fault.
    Team { seat: usize },
    /// Anyone. With `logs`, the staff have chosen to publish what bots and the host said. With
    /// `aliases`, teams must not be recognised.
    Spectator { logs: bool, aliases: bool },
}

impl RecordReader {
    fn owns(self, seat: Option<usize>) -> bool {
        matches!(self, RecordReader::Team { seat: own } if Some(own) == seat)
    }

    /// Whether this reader may see what the bot in this seat and its build printed.
    fn reads_logs_of(self, seat: usize) -> bool {
        self.owns(Some(seat)) || matches!(self, RecordReader::Spectator { logs: true, .. })
    }
}

impl GameRecord {
    pub fn view(&self, reader: RecordReader) -> GameRecord {
        let players = [0, 1].map(|seat| player_for(&self.players[seat], seat, reader));
        // The referee's verdict is made of the details of its faults.
        let faults = players.iter().filter_map(|player| player.fault.as_ref());
        let details: Vec<_> = faults.map(|fault| fault.detail.as_str()).collect();
        let as_played = |verdict: &Verdict| Verdict {
            kind: verdict.kind,
            winner: verdict.winner.clone(),
            reason: verdict.reason,
            detail: (!details.is_empty()).then(|| details.join(" ")),
        };
        let (result, ruling) = match &self.ruling {
            Some(Overruled { reason, replaced }) => (
                self.result.clone(),
                Some(Overruled { reason: reason.clone(), replaced: as_played(replaced) }),
            ),
            None => (as_played(&self.result), None),
        };
        let move_for_reader = |played: &MoveRecord| MoveRecord {
            notation: played.notation.clone(),
            ms: played.ms,
            seat: played.seat,
            private: played.private.clone().filter(|_| reader.owns(played.seat)),
            after: played.after.clone(),
        };
        let has_secret_seed = self.course.as_ref().is_some_and(|one| one.game.needs_secret_seed());
        let (seed, host) = match reader {
            RecordReader::Team { .. } => (self.seed, self.host.clone()),
            // The pair's other game has the same deal, and may still be in play.
            RecordReader::Spectator { logs, .. } => (
                if has_secret_seed { 0 } else { self.seed },
                if logs { self.host.clone() } else { String::new() },
            ),
        };
        GameRecord {
            format: self.format,
            id: self.id.clone(),
            game: self.game.clone(),
            players,
            moves: self.moves.iter().map(move_for_reader).collect(),
            result,
            opening_plies: self.opening_plies,
            seed,
            rules: self.rules.clone(),
            limits: self.limits,
            not_enforced: self.not_enforced.clone(),
            host,
            finished_at_ms: self.finished_at_ms,
            ruling,
            course: self.course.clone(),
        }
    }
}

fn player_for(player: &PlayerRecord, seat: usize, reader: RecordReader) -> PlayerRecord {
    let name = &player.name;
    let fault_for_reader = |fault: &FaultRecord| {
        let public_detail = match reader {
            RecordReader::Team { seat: own } if own != seat => None,
            _ => fault.public_detail.clone(),
        };
        let detail = if player.withdrawn && !reader.owns(Some(seat)) {
            format!("{name} was withdrawn.")
        } else if reader.reads_logs_of(seat) {
            fault.detail.clone()
        } else {
            public_detail.clone().unwrap_or_else(|| format!("{name} {}.", fault.reason.in_words()))
        };
        FaultRecord { reason: fault.reason, detail, public_detail }
    };
    // `build` names a commit that can be looked up, and shows which teams have the same program.
    let build = match reader {
        RecordReader::Team { seat: own } if own != seat => "withheld".into(),
        RecordReader::Spectator { aliases: true, .. } => String::new(),
        _ => player.build.clone(),
    };
    PlayerRecord {
        name: name.clone(),
        seat: player.seat.clone(),
        score: player.score,
        time_ms: player.time_ms,
        cpu_ms: player.cpu_ms,
        starved_ms: player.starved_ms,
        init_ms: player.init_ms,
        peak_memory_bytes: player.peak_memory_bytes,
        build,
        withdrawn: player.withdrawn,
        address_space_limited: player.address_space_limited,
        fault: player.fault.as_ref().map(fault_for_reader),
        warnings: player.warnings.iter().map(fault_for_reader).collect(),
        stderr_tail: player.stderr_tail.clone().filter(|_| reader.reads_logs_of(seat)),
    }
}
