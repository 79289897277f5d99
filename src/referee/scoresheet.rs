//! The clocks, moves and faults of a game in play, and the verdict that follows from them.

use std::time::Duration;

use bots::game::Seat;

use super::allowance::{Allowance, charged};
use super::explanation::Explanation;
use super::fault::{Fault, Moment};
use super::player::{Forfeit, Lineup};
use super::position::Position;
use super::verdict::verdict;
use crate::model::{
    FORMAT, FaultRecord, GameRecord, GameSpec, MoveRecord, PlayerRecord, as_ms, now_ms,
};
use crate::process::{self, Denial, Exit, Log, Lookups, Spent};
use crate::support::{count, tail};

const ADDRESS_SPACE_NOTE: &str =
    " It sizes itself by ulimit -v, so its allocations failed at the memory limit.";

/// A game with a result, and both bots' stderr.
pub struct Played {
    pub record: GameRecord,
    pub logs: [String; 2],
    pub faults: [Option<Fault>; 2],
    /// Whether each bot got as far as being ready.
    pub was_ready: [bool; 2],
    pub traces: [Trace; 2],
}

/// What a bot's keeper saw of it, beyond what goes into the record.
#[derive(Default)]
pub struct Trace {
    /// How the bot ended, if it did so before it was dismissed.
    pub exit: Option<Exit>,
    pub lookups: Option<Lookups>,
    /// A path that the bot looked for, which the host has and the sandbox did not show.
    pub outside_path: Option<String>,
    /// The command line of each of the bot's processes. Only a rehearsal records them.
    pub command_lines: Vec<Vec<String>>,
}

pub struct Scoresheet<'a> {
    spec: &'a GameSpec,
    pub moves: Vec<MoveRecord>,
    pub sides: [SeatTally; 2],
}

#[derive(Default)]
pub struct SeatTally {
    pub is_ready: bool,
    pub init: Duration,
    /// How many replies the player has given. Each adds the increment to its clock.
    pub moves: usize,
    /// The time of all the player's turns together.
    pub spent: Spent,
    pub last_turn: Spent,
    pub peak_memory: u64,
    pub fault: Option<(Fault, Moment)>,
    /// The faults that were excused, each with the time that its turn took.
    pub warnings: Vec<(Fault, Moment, Spent)>,
    pub log: Log,
    pub denials: Vec<Denial>,
    pub trace: Trace,
}

impl SeatTally {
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

    pub fn write_turn(&mut self, seat: Seat, spent: Spent) {
        let side = &mut self.sides[seat];
        side.spent = side.spent.plus(spent);
        side.last_turn = spent;
    }

    /// Records a move, with the time of that seat's last turn.
    pub fn write_move(&mut self, seat: Seat, played: MoveRecord) {
        let ms = as_ms(charged(&self.sides[seat].last_turn, self.spec.limits.charge));
        self.moves.push(MoveRecord { ms, ..played });
    }

    /// What each side has been charged.
    pub fn used(&self) -> [Duration; 2] {
        self.sides.each_ref().map(|side| charged(&side.spent, self.spec.limits.charge))
    }

    pub fn forfeit(&self) -> Forfeit<'_> {
        Seat::BOTH.into_iter().find_map(|seat| Some((seat, &self.sides[seat].fault.as_ref()?.0)))
    }

    pub fn has_fault(&self) -> bool {
        self.sides.iter().any(|side| side.fault.is_some())
    }

    pub fn move_allowance(&self, seat: Seat) -> Option<Allowance> {
        let side = &self.sides[seat];
        Allowance::for_move(&self.spec.limits_on(seat), &side.spent, side.moves)
    }

    /// What a player is told is on its clock.
    pub fn clock_left(&self, seat: Seat) -> Option<Duration> {
        let clock = self.spec.limits.clock_after(self.sides[seat].moves);
        self.paced(seat, clock.map(|clock| clock.duration().saturating_sub(self.used()[seat])))
    }

    /// Lowers a time to what is left of the pace, which is the shorter clock that bots may be told.
    /// A twentieth of the pace always remains, since a bot with no time may give up its search.
    pub fn paced(&self, seat: Seat, time: Option<Duration>) -> Option<Duration> {
        let own = self.spec.players[seat].launch.habits().and_then(|habits| habits.pace);
        let pace = self.spec.limits.pace.filter(|_| self.spec.unpaced_seat != Some(seat));
        let pace = pace.map(|pace| own.unwrap_or(pace).duration());
        let left = pace.map(|pace| pace.saturating_sub(self.used()[seat]).max(pace / 20));
        time.into_iter().chain(left).min()
    }

    pub fn close<P: Position>(self, lineup: &Lineup<P>, not_enforced: Vec<String>) -> Played {
        let Scoresheet { spec, moves, mut sides } = self;
        let (outcome, scores) = lineup.position.standing();
        let players = Seat::BOTH.map(|seat| {
            let (side, contestant) = (&sides[seat], &spec.players[seat]);
            let explain = |fault: &Fault, moment: Moment, spent: Spent| {
                let worded = |is_public| {
                    Explanation {
                        name: &contestant.name,
                        fault,
                        moment,
                        limits: &spec.limits,
                        advice: lineup.players[seat].advice(fault),
                        spent,
                        denials: if fault.may_follow_a_denial() { &side.denials } else { &[] },
                        is_person: spec.is_person(seat),
                        is_public,
                    }
                    .to_string()
                };
                FaultRecord {
                    reason: fault.reason(),
                    detail: worded(false),
                    public_detail: Some(worded(true)),
                }
            };
            let forfeit = |(fault, moment): &(Fault, Moment)| {
                let spent = if *fault == Fault::MoveTimeout { side.last_turn } else { side.spent };
                let mut record = explain(fault, *moment, spent);
                if contestant.launch.limits_address_space() && side.crashed_at().is_some() {
                    record.detail += ADDRESS_SPACE_NOTE;
                }
                if !side.warnings.is_empty() && fault.is_excusable() {
                    let more = format!(" It had had {}.", count(side.warnings.len(), "warning"));
                    record.detail += &more;
                    record.public_detail = record.public_detail.map(|detail| detail + &more);
                }
                record
            };
            PlayerRecord {
                name: contestant.name.clone(),
                seat: lineup.seat_names[seat].clone(),
                score: scores[seat],
                time_ms: as_ms(charged(&side.spent, spec.limits.charge)),
                cpu_ms: side.spent.cpu.map(as_ms),
                starved_ms: side.spent.starved.map(as_ms),
                withdrawn: false,
                address_space_limited: contestant.launch.limits_address_space(),
                init_ms: as_ms(side.init),
                peak_memory_bytes: side.peak_memory,
                build: contestant.build.clone(),
                fault: side.fault.as_ref().map(forfeit),
                warnings: side
                    .warnings
                    .iter()
                    .map(|(fault, moment, spent)| explain(fault, *moment, *spent))
                    .collect(),
                stderr_tail: side.crashed_at().map(|_| tail(&side.log.text())),
            }
        });
        let record = GameRecord {
            format: FORMAT,
            id: spec.id.clone(),
            game: lineup.game.clone(),
            result: verdict(&players, outcome),
            players,
            moves,
            opening_plies: spec.opening.len(),
            seed: spec.seed,
            rules: spec.rules.clone(),
            limits: spec.limits,
            not_enforced,
            host: process::host_name(),
            finished_at_ms: now_ms(),
            ruling: None,
            course: lineup.position.custom_record(),
        };
        Played {
            record,
            logs: sides.each_ref().map(|side| side.log.text()),
            was_ready: sides.each_ref().map(|side| side.is_ready),
            faults: sides.each_mut().map(|side| side.fault.take().map(|(fault, _)| fault)),
            traces: sides.map(|side| side.trace),
        }
    }
}
