//! The clocks, moves and faults of a game in play, and the verdict that follows from them.

use std::time::Duration;

use super::timed_wire::Allowance;
use super::verdict::verdict;
use crate::model::game::{Game, Seat};
use crate::model::record::{self, FaultRecord, GameRecord, MoveRecord, PlayerRecord};
use crate::model::spec::GameSpec;
use crate::model::units::as_ms;
use crate::process::{self, Denial, Log};
use crate::referee::fault::{Explanation, Fault, Moment};
use crate::referee::player::{Finale, Lineup};
use crate::support::text::tail;

/// A game with a result, and both bots' stderr.
pub struct Played {
    pub record: GameRecord,
    pub logs: [String; 2],
    pub faults: [Option<Fault>; 2],
}

pub struct Scoresheet<'a> {
    spec: &'a GameSpec,
    pub moves: Vec<MoveRecord>,
    pub sides: [Side; 2],
}

#[derive(Default)]
pub struct Side {
    pub is_ready: bool,
    pub init: Duration,
    pub used: Duration,
    pub peak_memory: u64,
    pub fault: Option<(Fault, Moment)>,
    pub log: Log,
    pub denials: Vec<Denial>,
}

impl Side {
    pub fn crashed_at(&self) -> Option<Moment> {
        match self.fault {
            Some((Fault::Crash { .. }, moment)) => Some(moment),
            _ => None,
        }
    }
}

impl<'a> Scoresheet<'a> {
    pub fn new(spec: &'a GameSpec) -> Self {
        Scoresheet { spec, moves: Vec::new(), sides: Default::default() }
    }

    pub fn write_move(&mut self, notation: String, took: Duration) {
        self.moves.push(MoveRecord { notation, ms: as_ms(took) });
    }

    pub fn used(&self) -> [Duration; 2] {
        self.sides.each_ref().map(|side| side.used)
    }

    pub fn finale(&self) -> Finale<'_> {
        let forfeit = |seat: Seat| Some(Finale::Forfeit(seat, &self.sides[seat].fault.as_ref()?.0));
        Seat::BOTH.into_iter().find_map(forfeit).unwrap_or(Finale::PlayedOut)
    }

    pub fn has_fault(&self) -> bool {
        self.sides.iter().any(|side| side.fault.is_some())
    }

    pub fn init_allowance(&self) -> Allowance {
        Allowance { time: self.spec.limits.init_limit.duration(), overrun: Fault::InitTimeout }
    }

    /// The tighter of the clock and the limit on a move.
    pub fn move_allowance(&self, seat: Seat) -> Option<Allowance> {
        let limits = &self.spec.limits;
        let left = limits.clock.map(|clock| clock.duration().saturating_sub(self.sides[seat].used));
        let clock = left.map(|left| Allowance { time: left, overrun: Fault::Timeout { left } });
        let per_move = limits
            .move_limit
            .map(|limit| Allowance { time: limit.duration(), overrun: Fault::MoveTimeout });
        clock.into_iter().chain(per_move).min_by_key(|allowance| allowance.time)
    }

    pub fn close<G: Game>(self, lineup: &Lineup<G>, not_enforced: Vec<String>) -> Played {
        let Scoresheet { spec, moves, sides } = self;
        let players = Seat::BOTH.map(|seat| {
            let (side, contestant) = (&sides[seat], &spec.players[seat]);
            let explain = |(fault, moment): &(Fault, _)| {
                let advice = lineup.players[seat].advice(fault);
                let (name, limits) = (&contestant.name, &spec.limits);
                let detail = Explanation {
                    name,
                    fault,
                    moment: *moment,
                    limits,
                    advice,
                    denials: &side.denials,
                }
                .to_string();
                FaultRecord { reason: fault.reason(), detail }
            };
            PlayerRecord {
                name: contestant.name.clone(),
                seat: lineup.seat_names[seat].into(),
                score: lineup.position.scores()[seat],
                time_ms: as_ms(side.used),
                init_ms: as_ms(side.init),
                peak_memory_bytes: side.peak_memory,
                build: contestant.build.clone(),
                fault: side.fault.as_ref().map(explain),
                stderr_tail: side.crashed_at().map(|_| tail(&side.log.text())),
            }
        });
        let record = GameRecord {
            format: record::FORMAT,
            id: spec.id.clone(),
            game: lineup.game.into(),
            result: verdict(&players, lineup.position.outcome()),
            players,
            moves,
            opening_plies: spec.opening.len(),
            seed: spec.seed,
            rules: spec.rules.clone(),
            limits: spec.limits,
            not_enforced,
            host: process::host_name(),
            finished_at_ms: record::now_ms(),
            ruling: None,
        };
        let logs = sides.each_ref().map(|side| side.log.text());
        Played { record, logs, faults: sides.map(|side| side.fault.map(|(fault, _)| fault)) }
    }
}
