//! Tries an entrant in a few games, to find what would cost it a real one.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;

use super::checkup::{Checkup, Finding};
use super::setup::Setup;
use crate::entrants::build::{self, BuildContext, SelfTestResult, builtin_build};
use crate::games::AnyGame;
use crate::model::game::Seat;
use crate::model::record::{GameRecord, Reason};
use crate::model::settings::Limits;
use crate::model::spec::{Contestant, Launch};
use crate::model::tournament::Entrant;
use crate::model::units::Millis;
use crate::referee::fault::Fault;
use crate::referee::{Launcher, Played, Purpose, Unobserved};
use crate::support::text::tail;

const SIMPLE: &str = "SimplePlayer";
/// A stronger opponent, since SimplePlayer seldom forces a good bot to pass.
const FORCING: &str = "SearchPlayer:depth=4";
const GAMES_FOR_A_SCORE: usize = 10;
const MOST_GAMES: usize = 40;
/// An untimed game is cut short after this many clocks, and no further game starts after twice that.
const UNTIMED_CLOCKS: u64 = 3;
const PASSED: &str = "its own forced pass";
const SAW_PASS: &str = "the opponent's pass";

pub fn examine(
    entrant: &Entrant,
    setup: &Setup,
    context: BuildContext,
    launcher: Launcher,
) -> Result<Checkup> {
    let warnings = entrant.warnings.iter().cloned().map(Finding::Build).collect();
    let mut found = Checkup { name: entrant.name().into(), warnings, ..Checkup::default() };
    if let Some(problem) = entrant.problem() {
        found.problems.push(Finding::Build(problem.into()));
        found.evidence = build::end_of_log(&setup.root, entrant);
        return Ok(found);
    }
    let mut examiner = Examiner {
        entrant,
        setup,
        game: context.game,
        launcher,
        limits: setup.settings.limits,
        found,
        reported: HashSet::new(),
        has_moved: false,
    };
    examiner.play_games()?;
    // After the games, because it builds in the folder that they play from.
    examiner.run_self_test(context)?;
    Ok(Checkup { ok: examiner.found.problems.is_empty(), ..examiner.found })
}

struct Examiner<'a> {
    entrant: &'a Entrant,
    setup: &'a Setup,
    game: &'a dyn AnyGame,
    launcher: Launcher,
    limits: Limits,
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
            self.found.problems.push(Finding::NeverMoved);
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
            self.found.warnings.push(Finding::NotCovered(self.unmet_passes()));
        }
        Ok(())
    }

    fn unmet_passes(&self) -> Vec<&'static str> {
        let is_unmet =
            |kind: &&str| self.game.pass().is_some() && !self.found.covered.contains(kind);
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
        let mut spec = self.setup.game_spec("check".into(), players, Vec::new());
        spec.limits.clock = clock;
        spec.seed = spec.seed.wrapping_add(self.found.games as u64);
        self.launcher.purpose =
            if trial.timed { Purpose::Ordinary } else { Purpose::SeeminglyUntimed };
        let mut played = self.game.play(&spec, &mut self.launcher, &Unobserved)?;
        self.measure(trial, &played.record)?;
        self.diagnose(trial, &played);
        Ok(std::mem::take(&mut played.logs[trial.seat]))
    }

    fn measure(&mut self, trial: Trial, record: &GameRecord) -> Result<()> {
        let (game, own, found) = (self.game, &record.players[trial.seat], &mut self.found);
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

    fn diagnose(&mut self, trial: Trial, Played { record, faults, .. }: &Played) {
        let own = &record.players[trial.seat];
        let Some(fault) =
            own.fault.as_ref().filter(|fault| self.reported.insert((fault.reason, trial.timed)))
        else {
            return;
        };
        let found = &mut self.found;
        let clock_ran_out = record
            .limits
            .clock
            .filter(|_| matches!(faults[trial.seat], Some(Fault::Timeout { .. } | Fault::Idle)));
        let forfeit = Finding::Forfeit {
            fault: fault.clone(),
            timed: trial.timed,
            has_moved: self.has_moved,
        };
        match clock_ran_out {
            Some(clock) if trial.timed => found.warnings.push(Finding::ClockRanOut(clock)),
            Some(clock) => found.warnings.push(Finding::UntimedCutShort(clock)),
            None if fault.reason == Reason::Resigned => found.warnings.push(forfeit),
            None => {
                found.problems.push(forfeit);
                if found.evidence.is_empty() {
                    found.evidence = own.stderr_tail.clone().unwrap_or_default();
                }
            }
        }
    }

    fn run_self_test(&mut self, context: BuildContext) -> Result<()> {
        let Some(wanted) = &self.game.info().self_test else { return Ok(()) };
        let Some(result) = build::self_test(context, self.entrant, wanted)? else { return Ok(()) };
        let (test, fix) = (wanted.target.into(), wanted.fix.into());
        let failure = match result {
            SelfTestResult::Passed => None,
            SelfTestResult::WrongAnswer(last_line) => {
                Some(Finding::SelfTestWrong { test, last_line, fix })
            }
            SelfTestResult::DidNotRun(cause) => {
                Some(Finding::SelfTestDidNotRun { test, cause, fix })
            }
        };
        self.found.minimax_test = Some(failure.is_none());
        self.found.warnings.extend(failure);
        Ok(())
    }
}
