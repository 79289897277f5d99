//! Tries an entrant in a few games, to find what would cost it a real one.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use crate::entrants::{Workshop, builtin_build};
use crate::model::game::Seat;
use crate::model::record::{GameRecord, Reason};
use crate::model::spec::{Contestant, GameSpec, Launch, Limits};
use crate::model::tournament::Entrant;
use crate::model::units::Millis;
use crate::referee::{Launcher, Unobserved};
use crate::support::text::tail;

const SIMPLE: &str = "SimplePlayer";
/// A bot that beats SimplePlayer is seldom made to pass by it.
const FORCING: &str = "SearchPlayer:depth=4";
const GAMES_FOR_A_SCORE: usize = 10;
const MOST_GAMES: usize = 40;
/// An untimed game is cut short after this many clocks, and no further game starts after twice that.
const UNTIMED_CLOCKS: u64 = 3;
const PASSED: &str = "its own forced pass";
const SAW_PASS: &str = "the opponent's pass";

#[derive(Default, Serialize)]
pub struct Checkup {
    pub name: String,
    pub ok: bool,
    pub problems: Vec<String>,
    pub warnings: Vec<String>,
    pub games: usize,
    /// The kinds of play that the games went through.
    pub covered: Vec<&'static str>,
    /// Each is the most in any game.
    pub init_ms: f64,
    pub time_ms: f64,
    pub peak_memory_bytes: u64,
    pub games_against_simple: usize,
    pub points_against_simple: f64,
    /// Null if the submission has no such test.
    pub minimax_test: Option<bool>,
    /// The end of the build log or the stderr that goes with the first problem.
    pub evidence: String,
}

pub fn check(
    entrant: &Entrant,
    workshop: &Workshop,
    launcher: &mut Launcher,
    limits: Limits,
    seed: u64,
) -> Result<Checkup> {
    let mut found = Checkup {
        name: entrant.name().into(),
        warnings: entrant.warnings.clone(),
        ..Checkup::default()
    };
    if let Some(problem) = entrant.problem() {
        found.problems.push(problem.into());
        found.evidence = workshop.end_of_log(entrant);
        return Ok(found);
    }
    let mut examiner = Examiner {
        entrant,
        workshop,
        launcher,
        limits,
        seed,
        found,
        reported: HashSet::new(),
        has_moved: false,
    };
    examiner.play_games()?;
    let mut found = examiner.found;
    // After the games, because it builds in the folder that they play from.
    if let Some(outcome) = workshop.self_test(entrant)? {
        found.minimax_test = Some(outcome.is_ok());
        found.warnings.extend(outcome.err());
    }
    found.ok = found.problems.is_empty();
    Ok(found)
}

struct Examiner<'a> {
    entrant: &'a Entrant,
    workshop: &'a Workshop<'a>,
    launcher: &'a mut Launcher,
    limits: Limits,
    seed: u64,
    found: Checkup,
    reported: HashSet<(Reason, bool)>,
    has_moved: bool,
}

#[derive(Clone, Copy)]
struct Trial {
    seat: Seat,
    opponent: &'static str,
    timed: bool,
}

impl Examiner<'_> {
    fn play_games(&mut self) -> Result<()> {
        let began = Instant::now();
        let mut log = String::new();
        for seat in Seat::BOTH {
            log = self.play(Trial { seat, opponent: SIMPLE, timed: true })?;
        }
        if self.limits.clock.is_some() && self.found.problems.is_empty() {
            log = self.play(Trial { seat: Seat::First, opponent: SIMPLE, timed: false })?;
        }
        if !self.has_moved && self.found.problems.is_empty() {
            self.found.problems.push("it made no move in any game; end each reply with a line end and flush it, or check with a longer --clock".into());
            self.found.evidence = tail(&log);
        }
        let patience = self
            .limits
            .clock
            .map_or(Millis::seconds(60), |clock| Millis(clock.0 * UNTIMED_CLOCKS * 2));
        while self.found.problems.is_empty()
            && self.found.games < MOST_GAMES
            && began.elapsed() < patience.duration()
        {
            let opponent = match self.unmet_passes()[..] {
                [PASSED, ..] => FORCING,
                [] if self.found.games_against_simple >= GAMES_FOR_A_SCORE => break,
                _ => SIMPLE,
            };
            self.play(Trial { seat: Seat::BOTH[self.found.games % 2], opponent, timed: true })?;
        }
        if let ([_, ..], true) = (&self.unmet_passes()[..], self.found.problems.is_empty()) {
            let unmet = self.unmet_passes().join(" or ");
            self.found.warnings.push(format!(
                "no game came to {unmet}; check again with another --seed or a longer --clock"
            ));
        }
        Ok(())
    }

    fn unmet_passes(&self) -> Vec<&'static str> {
        let is_unmet =
            |kind: &&str| self.workshop.game.pass().is_some() && !self.found.covered.contains(kind);
        [PASSED, SAW_PASS].into_iter().filter(is_unmet).collect()
    }

    /// Gives the entrant's stderr.
    fn play(&mut self, trial: Trial) -> Result<String> {
        let opponent = Contestant {
            name: trial.opponent.into(),
            build: builtin_build(),
            launch: Launch::Builtin(trial.opponent.into()),
        };
        let mut players = [opponent.clone(), opponent];
        players[trial.seat] = self.entrant.contestant.clone();
        let clock = self
            .limits
            .clock
            .map(|clock| Millis(clock.0 * if trial.timed { 1 } else { UNTIMED_CLOCKS }));
        let spec = GameSpec {
            id: "check".into(),
            rules: self.workshop.rules.clone(),
            limits: Limits { clock, ..self.limits },
            seed: self.seed.wrapping_add(self.found.games as u64),
            opening: Vec::new(),
            players,
        };
        self.launcher.conditions.conceal_clock = !trial.timed;
        let mut played = self.workshop.game.play(&spec, self.launcher, &Unobserved)?;
        self.measure(trial, &played.record)?;
        self.diagnose(trial, &played.record);
        Ok(std::mem::take(&mut played.logs[trial.seat]))
    }

    fn measure(&mut self, trial: Trial, record: &GameRecord) -> Result<()> {
        let (game, own, found) =
            (&self.workshop.game, &record.players[trial.seat], &mut self.found);
        found.games += 1;
        found.init_ms = found.init_ms.max(own.init_ms);
        found.time_ms = found.time_ms.max(if trial.timed { own.time_ms } else { 0.0 });
        found.peak_memory_bytes = found.peak_memory_bytes.max(own.peak_memory_bytes);
        if trial.opponent == SIMPLE {
            found.games_against_simple += 1;
            let unwon = if own.fault.is_some() { 0.0 } else { 0.5 };
            found.points_against_simple +=
                record.winner().map_or(unwon, |winner| f64::from(winner == trial.seat));
        }
        let mut covered =
            vec![game.info().seats[trial.seat], if trial.timed { "timed" } else { "untimed" }];
        for (played, mover) in
            record.moves.iter().zip(game.movers(&record.rules, &record.notations())?)
        {
            self.has_moved |= mover == trial.seat;
            if game.pass().is_some_and(|pass| pass == played.notation) {
                covered.push(if mover == trial.seat { PASSED } else { SAW_PASS });
            }
        }
        for kind in covered {
            if !found.covered.contains(&kind) {
                found.covered.push(kind);
            }
        }
        Ok(())
    }

    fn diagnose(&mut self, trial: Trial, record: &GameRecord) {
        let own = &record.players[trial.seat];
        let Some(fault) =
            own.fault.as_ref().filter(|fault| self.reported.insert((fault.reason, trial.timed)))
        else {
            return;
        };
        let (found, detail) = (&mut self.found, &fault.detail);
        let clock_ran_out = record
            .limits
            .clock
            .filter(|clock| fault.reason == Reason::Timeout && own.time_ms >= clock.0 as f64);
        match (clock_ran_out, trial.timed) {
            (Some(clock), true) => found.warnings.push(format!(
                "it ran out of a {clock} clock; a tournament's may be longer, but a bot is safe only if it watches the time that it is told"
            )),
            (Some(clock), false) => found.warnings.push(format!("its untimed game was cut short after {clock} of thinking")),
            (None, _) if fault.reason == Reason::Resigned => found.warnings.push(detail.clone()),
            (None, timed) => {
                let untimed = if timed { "" } else { "in an untimed game, where the time left is given as -1, " };
                let never_began = fault.reason == Reason::Timeout && !self.has_moved;
                let fix = if never_began { "" } else { fix_for(fault.reason) };
                found.problems.push(format!("{untimed}{detail}{fix}"));
                if found.evidence.is_empty() {
                    found.evidence = own.stderr_tail.clone().unwrap_or_default();
                }
            }
        }
    }
}

/// For the faults whose own sentence gives no way out.
fn fix_for(reason: Reason) -> &'static str {
    match reason {
        Reason::Crash => {
            " Mend what its stderr or a debugger shows, and hand in every file that it opens."
        }
        Reason::Memory => " Make its tables smaller, and free what each search allocates.",
        Reason::Processes => " Start a fixed number of threads, and wait for those that end.",
        Reason::IllegalMove => {
            " Check that it makes both sides' moves on its own board, passes included."
        }
        Reason::Timeout => " Make it stop searching well before the limit.",
        Reason::LaunchFailed | Reason::InitTimeout | Reason::BadReply | Reason::Resigned => "",
    }
}
