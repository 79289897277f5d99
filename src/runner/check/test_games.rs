//! Tries an entrant in a few games, to find what would cost it a real one.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use bots::game::Seat;

use super::findings::{CheckStatus, Checkup, explain_forfeit};
use super::stuck::TimeoutCause;
use crate::entrants::build::{self, BuildContext, SelfTestEnd, builtin_contestant};
use crate::games::AnyGame;
use crate::model::{Entrant, GameRecord, Limits, Millis, Reason};
use crate::referee::fault::Fault;
use crate::referee::{Launcher, Played, Purpose, Unobserved};
use crate::runner::setup::Setup;
use crate::support::{count, tail};

const SIMPLE: &str = "SimplePlayer";
/// A stronger opponent, since SimplePlayer seldom forces a good bot to pass.
const FORCING: &str = "SearchPlayer:depth=4";
const GAMES_FOR_A_SCORE: usize = 10;
const MOST_GAMES: usize = 40;
/// An untimed game is cut short after this many clocks. No game starts after twice that time.
const UNTIMED_CLOCKS: u64 = 3;
const PASSED: &str = "its own forced pass";
const SAW_PASS: &str = "the opponent's pass";

pub fn check_entrant(
    entrant: &Entrant,
    setup: &Setup,
    context: BuildContext,
    launcher: Launcher,
) -> Result<Checkup> {
    let mut found = Checkup {
        name: entrant.name().into(),
        program: entrant.command(),
        hand_in: entrant.hand_in.clone(),
        identifiers: entrant.identifiers.clone(),
        warnings: entrant.warnings.clone(),
        ..Checkup::default()
    };
    if let Some(problem) = entrant.problem() {
        found.problems.push(problem.into());
        found.evidence = build::log_excerpt(&setup.root, entrant);
        return Ok(found);
    }
    let mut checker = Checker {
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
    checker.play_games()?;
    // The self-test comes after the games, because it builds in the folder that they play from.
    checker.run_self_test(context)?;
    let mut found = checker.found;
    found.ok = found.problems.is_empty();
    found.status = match (found.ok, checker.has_finished) {
        (false, _) => CheckStatus::Broken,
        (true, true) => CheckStatus::Ok,
        (true, false) => {
            found.warnings.push("it finished no game, so it is either slow or in an endless loop; check again with a longer --clock".into());
            CheckStatus::Unproven
        }
    };
    Ok(found)
}

struct Checker<'a> {
    entrant: &'a Entrant,
    setup: &'a Setup,
    game: &'a dyn AnyGame,
    launcher: Launcher,
    limits: Limits,
    found: Checkup,
    /// Each kind of fault is reported once for timed games and once for untimed ones.
    reported: HashSet<(Reason, bool)>,
    /// Whether the game has no SimplePlayer.
    plays_itself: bool,
    has_moved: bool,
    has_finished: bool,
    /// Whether the bot's clock has ever run out while it was at work.
    has_thought_too_long: bool,
}

#[derive(Clone, Copy)]
struct TestGame {
    seat: Seat,
    opponent: &'static str,
    timed: bool,
}

fn ran_out(test: TestGame, played: &Played) -> bool {
    matches!(played.faults[test.seat], Some(Fault::Timeout { .. } | Fault::Idle))
}

impl Checker<'_> {
    fn play_games(&mut self) -> Result<()> {
        let began = Instant::now();
        let mut log = String::new();
        for seat in Seat::BOTH {
            log = self.play(TestGame { seat, opponent: SIMPLE, timed: true })?;
        }
        // A custom game's protocol may have no way to say that a game is untimed.
        if self.limits.clock.is_some()
            && self.game.package().is_none()
            && self.found.problems.is_empty()
        {
            log = self.play(TestGame { seat: Seat::First, opponent: SIMPLE, timed: false })?;
        }
        if !self.has_moved && !self.has_thought_too_long && self.found.problems.is_empty() {
            self.found.problems.push("it made no move in any game; end each reply with a line end and flush it, or check with a longer --clock".into());
            self.found.evidence = tail(&log);
        }
        let patience = match self.limits.clock {
            Some(clock) => Millis(clock.0 * UNTIMED_CLOCKS * 2),
            None => Millis::seconds(60),
        };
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
            self.play(TestGame { seat: Seat::BOTH[self.found.games % 2], opponent, timed: true })?;
        }
        let unmet = self.unmet_passes().join(" or ");
        if !unmet.is_empty() && self.found.problems.is_empty() && self.has_finished {
            self.found.warnings.push(format!(
                "no game came to {unmet}; check again with another --seed or a longer --clock"
            ));
        }
        Ok(())
    }

    fn unmet_passes(&self) -> Vec<&'static str> {
        let is_unmet = |kind: &&str| {
            self.game.pass().is_some() && !self.found.covered.iter().any(|known| known == kind)
        };
        [PASSED, SAW_PASS].into_iter().filter(is_unmet).collect()
    }

    /// Plays one game, records what it shows, and gives the entrant's stderr.
    fn play(&mut self, test: TestGame) -> Result<String> {
        let mut played = self.referee(test, if test.timed { 1 } else { UNTIMED_CLOCKS })?;
        let mut timeout = self.timeout_cause(test, &played)?;
        // The same game on a longer clock tells a bot that waits for ever from one that sleeps.
        if test.timed
            && matches!(timeout, Some(TimeoutCause::Idle { moves: 1.. }))
            && self.found.problems.is_empty()
        {
            let again = self.referee(test, UNTIMED_CLOCKS)?;
            timeout = self.timeout_cause(test, &again)?;
        }
        let log = std::mem::take(&mut played.logs[test.seat]);
        self.measure(test, &played.record, ran_out(test, &played))?;
        match timeout {
            Some(TimeoutCause::Idle { moves: moves @ 1.. }) if self.found.problems.is_empty() => {
                self.found.problems.push(format!(
                    "it stopped answering after {} of its own, and did no work while its clock ran out; look for a read, a lock or a sleep that never ends, and flush each reply",
                    count(moves, "move")
                ));
                self.found.evidence = tail(&log);
            }
            Some(TimeoutCause::Idle { moves: 1.. }) => {}
            _ => self.diagnose(test, &played),
        }
        self.has_thought_too_long |= matches!(timeout, Some(TimeoutCause::Slow));
        Ok(log)
    }

    /// `None` unless the entrant's clock ran out.
    fn timeout_cause(&self, test: TestGame, played: &Played) -> Result<Option<TimeoutCause>> {
        let record = &played.record;
        let movers = self.game.movers(record.so_far())?;
        let own = record.moves.iter().zip(movers).filter(|(_, mover)| *mover == test.seat);
        let answers: Vec<_> = own.map(|(played, _)| played.ms).collect();
        Ok(ran_out(test, played).then(|| match played.faults[test.seat] {
            Some(Fault::Idle) => TimeoutCause::Idle { moves: answers.len() },
            _ => TimeoutCause::of(&record.players[test.seat], &answers),
        }))
    }

    /// Plays on a clock that is `clocks` times as long as the check's.
    fn referee(&mut self, test: TestGame, clocks: u64) -> Result<Played> {
        let opponent = builtin_contestant(test.opponent);
        let opponent = if self.plays_itself { self.entrant.contestant.clone() } else { opponent };
        let mut players = [opponent.clone(), opponent];
        players[test.seat] = self.entrant.contestant.clone();
        let clock = self.limits.clock.map(|clock| Millis(clock.0 * clocks));
        let mut spec = self.setup.game_spec("check".into(), players, Vec::new());
        spec.limits.clock = clock;
        spec.seed = spec.seed.wrapping_add(self.found.games as u64);
        self.launcher.purpose =
            if test.timed { Purpose::Ordinary } else { Purpose::SeeminglyUntimed };
        self.game.play(&spec, &mut self.launcher, &Unobserved)
    }

    fn measure(&mut self, test: TestGame, record: &GameRecord, ran_out: bool) -> Result<()> {
        let (game, own, found) = (self.game, &record.players[test.seat], &mut self.found);
        found.games += 1;
        found.init_ms = found.init_ms.max(own.init_ms);
        found.time_ms = found.time_ms.max(if test.timed { own.time_ms } else { 0.0 });
        found.peak_memory_bytes = found.peak_memory_bytes.max(own.peak_memory_bytes);
        // Against itself, a bot has not finished a game that its copy ran out of time in.
        let sides = if self.plays_itself { &record.players[..] } else { std::slice::from_ref(own) };
        let mut faults = sides.iter().flat_map(|side| &side.fault);
        self.has_finished |= faults.all(|fault| fault.reason == Reason::Resigned);
        if test.opponent == SIMPLE && !ran_out && !self.plays_itself {
            found.games_against_simple += 1;
            let unwon = if own.fault.is_some() { 0.0 } else { 0.5 };
            found.points_against_simple +=
                record.winner().map_or(unwon, |winner| f64::from(winner == test.seat));
        }
        let mut covered =
            vec![&*game.info().seats[test.seat], if test.timed { "timed" } else { "untimed" }];
        for (played, mover) in record.moves.iter().zip(game.movers(record.so_far())?) {
            self.has_moved |= mover == test.seat;
            if game.pass().is_some_and(|pass| pass == played.notation) {
                covered.push(if mover == test.seat { PASSED } else { SAW_PASS });
            }
        }
        for kind in covered {
            if !found.covered.iter().any(|known| known == kind) {
                found.covered.push(kind.into());
            }
        }
        Ok(())
    }

    fn diagnose(&mut self, test: TestGame, played: &Played) {
        let record = &played.record;
        let own = &record.players[test.seat];
        for fault in &own.warnings {
            if self.reported.insert((fault.reason, false)) {
                self.found.warnings.push(format!("{} The rules moved in its place.", fault.detail));
            }
        }
        let Some(fault) = &own.fault else { return };
        if !self.reported.insert((fault.reason, test.timed)) {
            return;
        }
        let found = &mut self.found;
        let clock_ran_out = record.limits.clock.filter(|_| ran_out(test, played));
        let forfeit =
            explain_forfeit(fault, test.timed, self.has_moved, self.game.info().hand_in.is_class());
        match clock_ran_out {
            Some(clock) if test.timed => found.warnings.push(format!(
                "it ran out of a {clock} clock; a tournament's may be longer, but a bot is safe only if it watches the time that it is told"
            )),
            Some(clock) => found.warnings.push(format!("its untimed game was cut short after {clock} of thinking")),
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
        let (found, test) = (&mut self.found, wanted.target);
        match build::self_test(context, self.entrant, wanted)? {
            None => {}
            Some(SelfTestEnd::Passed) => found.minimax_test = Some(true),
            Some(SelfTestEnd::Failed(cause)) => {
                found.minimax_test = Some(false);
                found.warnings.push(format!("{test} failed: {cause}; {}", wanted.fix));
            }
            Some(SelfTestEnd::NotRun(cause)) => {
                found.warnings.push(format!("{test} could not be run: {cause}"))
            }
        }
        Ok(())
    }
}
