//! Tries an entrant in a few games, to find what would cost it a real one.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use bots::game::Seat;

use super::findings::{Checkup, Finding, Status};
use super::stuck::Silence;
use crate::entrants::build::{self, BuildContext, SelfTestResult, builtin_build};
use crate::games::AnyGame;
use crate::model::entrant::Entrant;
use crate::model::record::{GameRecord, Reason};
use crate::model::settings::Limits;
use crate::model::spec::{Contestant, Launch};
use crate::model::units::Millis;
use crate::referee::fault::Fault;
use crate::referee::{Launcher, Played, Purpose, Unobserved};
use crate::runner::setup::Setup;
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
    let mut found = Checkup {
        name: entrant.name().into(),
        program: entrant.command(),
        hand_in: entrant.hand_in.clone(),
        identifiers: entrant.identifiers.clone(),
        warnings,
        ..Checkup::default()
    };
    if let Some(problem) = entrant.problem() {
        found.problems.push(Finding::Build(problem.into()));
        found.evidence = build::log_excerpt(&setup.root, entrant);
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
        plays_itself: context.game.why_cannot_play(SIMPLE)?.is_some(),
        has_moved: false,
        has_finished: false,
        has_thought_too_long: false,
    };
    examiner.play_games()?;
    // After the games, because it builds in the folder that they play from.
    examiner.run_self_test(context)?;
    let mut found = examiner.found;
    found.ok = found.problems.is_empty();
    found.status = match (found.ok, examiner.has_finished) {
        (false, _) => Status::Broken,
        (true, true) => Status::Ok,
        (true, false) => {
            found.warnings.push(Finding::NeverFinished);
            Status::Unproven
        }
    };
    Ok(found)
}

struct Examiner<'a> {
    entrant: &'a Entrant,
    setup: &'a Setup,
    game: &'a dyn AnyGame,
    launcher: Launcher,
    limits: Limits,
    found: Checkup,
    reported: HashSet<(Reason, bool)>,
    /// Whether the game has no SimplePlayer.
    plays_itself: bool,
    has_moved: bool,
    has_finished: bool,
    /// Its clock has run out while it was at work.
    has_thought_too_long: bool,
}

#[derive(Clone, Copy)]
struct Trial {
    seat: Seat,
    opponent: &'static str,
    timed: bool,
}

fn ran_out(trial: Trial, played: &Played) -> bool {
    matches!(played.faults[trial.seat], Some(Fault::Timeout { .. } | Fault::Idle))
}

impl Examiner<'_> {
    fn play_games(&mut self) -> Result<()> {
        let began = Instant::now();
        let mut log = String::new();
        for seat in Seat::BOTH {
            log = self.play(Trial { seat, opponent: SIMPLE, timed: true })?;
        }
        // A course's own protocol may have no way to say that a game is untimed.
        if self.limits.clock.is_some()
            && self.game.package().is_none()
            && self.found.problems.is_empty()
        {
            log = self.play(Trial { seat: Seat::First, opponent: SIMPLE, timed: false })?;
        }
        if !self.has_moved && !self.has_thought_too_long && self.found.problems.is_empty() {
            self.found.problems.push(Finding::NeverMoved);
            self.found.evidence = tail(&log);
        }
        let patience = self
            .limits
            .clock
            .map_or(Millis::seconds(60), |clock| Millis(clock.0 * UNTIMED_CLOCKS * 2));
        while self.found.problems.is_empty()
            && self.has_finished
            && self.found.games < MOST_GAMES
            && began.elapsed() < patience.duration()
        {
            let opponent = match self.unmet_passes()[..] {
                [PASSED, ..] => FORCING,
                [] if self.plays_itself || self.found.games_against_simple >= GAMES_FOR_A_SCORE => {
                    break;
                }
                _ => SIMPLE,
            };
            self.play(Trial { seat: Seat::BOTH[self.found.games % 2], opponent, timed: true })?;
        }
        if let ([_, ..], true) =
            (&self.unmet_passes()[..], self.found.problems.is_empty() && self.has_finished)
        {
            self.found.warnings.push(Finding::NotCovered(self.unmet_passes()));
        }
        Ok(())
    }

    fn unmet_passes(&self) -> Vec<&'static str> {
        let is_unmet = |kind: &&str| {
            self.game.pass().is_some() && !self.found.covered.iter().any(|known| known == kind)
        };
        [PASSED, SAW_PASS].into_iter().filter(is_unmet).collect()
    }

    /// Gives the entrant's stderr.
    fn play(&mut self, trial: Trial) -> Result<String> {
        let mut played = self.referee(trial, if trial.timed { 1 } else { UNTIMED_CLOCKS })?;
        let mut silence = self.silence(trial, &played)?;
        // The same game on a longer clock tells a bot that waits for ever from one that sleeps.
        if trial.timed
            && matches!(silence, Some(Silence::Idle { moves: 1.. }))
            && self.found.problems.is_empty()
        {
            let again = self.referee(trial, UNTIMED_CLOCKS)?;
            silence = self.silence(trial, &again)?;
        }
        let log = std::mem::take(&mut played.logs[trial.seat]);
        self.measure(trial, &played.record, ran_out(trial, &played))?;
        match silence {
            Some(Silence::Idle { moves: moves @ 1.. }) if self.found.problems.is_empty() => {
                self.found.problems.push(Finding::Stuck { moves });
                self.found.evidence = tail(&log);
            }
            Some(Silence::Idle { moves: 1.. }) => {}
            _ => self.diagnose(trial, &played),
        }
        self.has_thought_too_long |= matches!(silence, Some(Silence::Slow));
        Ok(log)
    }

    /// `None` unless the entrant's clock ran out.
    fn silence(&self, trial: Trial, played: &Played) -> Result<Option<Silence>> {
        let record = &played.record;
        let movers = self.game.movers(record.so_far())?;
        let own = record.moves.iter().zip(movers).filter(|(_, mover)| *mover == trial.seat);
        let answers: Vec<_> = own.map(|(played, _)| played.ms).collect();
        Ok(ran_out(trial, played).then(|| match played.faults[trial.seat] {
            Some(Fault::Idle) => Silence::Idle { moves: answers.len() },
            _ => Silence::of(&record.players[trial.seat], &answers),
        }))
    }

    /// Plays on a clock that is `clocks` times as long as the check's.
    fn referee(&mut self, trial: Trial, clocks: u64) -> Result<Played> {
        let opponent = Contestant {
            name: trial.opponent.into(),
            build: builtin_build(),
            launch: Launch::Builtin(trial.opponent.into()),
        };
        let opponent = if self.plays_itself { self.entrant.contestant.clone() } else { opponent };
        let mut players = [opponent.clone(), opponent];
        players[trial.seat] = self.entrant.contestant.clone();
        let clock = self.limits.clock.map(|clock| Millis(clock.0 * clocks));
        let mut spec = self.setup.game_spec("check".into(), players, Vec::new());
        spec.limits.clock = clock;
        spec.seed = spec.seed.wrapping_add(self.found.games as u64);
        self.launcher.purpose =
            if trial.timed { Purpose::Ordinary } else { Purpose::SeeminglyUntimed };
        self.game.play(&spec, &mut self.launcher, &Unobserved)
    }

    fn measure(&mut self, trial: Trial, record: &GameRecord, ran_out: bool) -> Result<()> {
        let (game, own, found) = (self.game, &record.players[trial.seat], &mut self.found);
        found.games += 1;
        found.init_ms = found.init_ms.max(own.init_ms);
        found.time_ms = found.time_ms.max(if trial.timed { own.time_ms } else { 0.0 });
        found.peak_memory_bytes = found.peak_memory_bytes.max(own.peak_memory_bytes);
        self.has_finished |=
            own.fault.as_ref().is_none_or(|fault| fault.reason == Reason::Resigned);
        if trial.opponent == SIMPLE && !ran_out && !self.plays_itself {
            found.games_against_simple += 1;
            let unwon = if own.fault.is_some() { 0.0 } else { 0.5 };
            found.points_against_simple +=
                record.winner().map_or(unwon, |winner| f64::from(winner == trial.seat));
        }
        let mut covered =
            vec![&*game.info().seats[trial.seat], if trial.timed { "timed" } else { "untimed" }];
        for (played, mover) in record.moves.iter().zip(game.movers(record.so_far())?) {
            self.has_moved |= mover == trial.seat;
            if game.pass().is_some_and(|pass| pass == played.notation) {
                covered.push(if mover == trial.seat { PASSED } else { SAW_PASS });
            }
        }
        for kind in covered {
            if !found.covered.iter().any(|known| known == kind) {
                found.covered.push(kind.into());
            }
        }
        Ok(())
    }

    fn diagnose(&mut self, trial: Trial, played: &Played) {
        let record = &played.record;
        let own = &record.players[trial.seat];
        let excused =
            own.warnings.iter().filter(|fault| self.reported.insert((fault.reason, false)));
        self.found.warnings.extend(excused.map(|fault| Finding::Excused(fault.detail.clone())));
        let Some(fault) =
            own.fault.as_ref().filter(|fault| self.reported.insert((fault.reason, trial.timed)))
        else {
            return;
        };
        let found = &mut self.found;
        let clock_ran_out = record.limits.clock.filter(|_| ran_out(trial, played));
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
