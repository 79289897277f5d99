//! `testgame compare`: finds out which of two bots is better.
//!
//! Two bots that never choose at random have only two games to play against each other, and the
//! course's protocol cannot force an opening on them. So each plays the same built-in opponents with
//! the same seeds, and the opponents supply the variety. `opponents.rs` chooses them, `tally.rs` adds
//! up the games, and `evidence.rs` says when to stop.

mod evidence;
mod opponents;
pub(super) mod tally;

use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use bots::Random;
use bots::game::Seat;
use rand::{RngExt, SeedableRng};

pub use self::evidence::SMALL_DIFFERENCE;
use self::opponents::Opponents;
pub use self::tally::{Answer, BotTally, Comparison};
use super::capacity::{fitting_jobs, jobs_for_channel};
use super::enrol::admission::{Admitted, Candidate, admit};
use super::enrol::class_settings;
use super::event::{Event, Reporter};
use super::settings::{GameChoices, GameSettings};
use super::setup::Setup;
use crate::entrants::Submission;
use crate::entrants::build::builtin_contestant;
use crate::entrants::read::enrol;
use crate::games::AnyGame;
use crate::model::{ClassSettings, Contestant, GameRecord, Millis};
use crate::process::{Cores, pin_this_thread, scratch_folder};
use crate::referee::{Launcher, Purpose, Unobserved};
use crate::support::interrupt::{self, Interrupted};
use crate::support::threads::{in_parallel, in_pool, lock, pool};
use crate::support::{quote, refuse};

/// The clock that bots are told by default. Only the game's real clock is enforced, because a short
/// one would make a deeper search look worse than a shallow one.
const PACE: Millis = Millis::seconds(2);
/// By default a bot that hangs is found out after this long, and not after its whole clock.
const MOVE_LIMIT: Millis = Millis::seconds(60);
/// How often a game that the host spoils is tried.
const ATTEMPTS: usize = 3;

pub struct CompareRequest {
    /// The new bot and the old one, as typed.
    pub players: [String; 2],
    pub games: GameChoices,
    pub class: ClassSettings,
    pub jobs: Option<usize>,
    /// How long to play, not counting the builds.
    pub time_budget: Millis,
}

/// One of a round's games. The two bots' games of a pair differ only in `bot`.
#[derive(Clone, Copy)]
struct PairedGame {
    bot: usize,
    seat: Seat,
    seed: u64,
}

impl CompareRequest {
    /// If the games are interrupted, this still gives what they have shown.
    pub fn run(self, reporter: &dyn Reporter) -> Result<Comparison> {
        let settings = self.settings()?;
        let mut opponents = Opponents::new(opponents_for(&*settings.game)?);
        let submissions = self.read_players(&settings)?;
        class_settings::validate(&self.class)?;
        let overlay = self.class.overlay.iter().cloned().collect();
        let builds = scratch_folder()?;
        let origins = submissions.iter().map(|submission| &submission.origin);
        let setup = Setup::new(settings.clone(), builds.path(), origins, overlay, reporter)?;
        let jobs =
            jobs_for_channel(&setup, fitting_jobs(self.jobs, &settings, reporter)?, reporter)?;
        let bots =
            in_parallel(submissions, jobs, |_, one| build(&setup, &self.class, one, reporter))?;

        let cores = Cores::claim(jobs, settings.isolation.cores_per_game);
        let launcher = |job| Mutex::new(setup.launcher(cores.of_slot(job), Purpose::Ordinary));
        let (pool, launchers): (_, Vec<_>) = (pool(Some(jobs))?, (0..jobs).map(launcher).collect());
        let mut comparison = Comparison::between([&bots[0].name, &bots[1].name]);
        reporter.note(&self.forecast(&comparison, &settings));
        let mut seeds = Random::seed_from_u64(settings.seed);
        let end = Instant::now() + self.time_budget.duration();
        loop {
            let (opponent, pairs) = opponents.next_round();
            let games = (0..pairs).flat_map(|number| {
                let (seat, seed) = (Seat::BOTH[number % 2], seeds.random::<u32>().into());
                [0, 1].map(|bot| PairedGame { bot, seat, seed })
            });
            let games: Vec<_> = games.collect();
            let records = in_pool(&pool, games.clone(), |job, game| {
                let play =
                    || play(&setup, &bots[game.bot], opponent, game, &mut lock(&launchers[job]));
                match interrupt::until(Some(end), play) {
                    Err(cause) if cause.is::<Interrupted>() => Ok(None),
                    played => played,
                }
            })?;

            let points_before = comparison.points();
            for (pair, dealt) in records.chunks(2).zip(games.chunks(2)) {
                let [Some(new), Some(old)] = pair else { return Ok(comparison) };
                comparison.add(dealt[0].seat, [new, old]);
                if comparison.answer != Answer::Unfinished {
                    return Ok(comparison);
                }
            }
            opponents.adapt((comparison.points() - points_before) / games.len() as f64);
            reporter.report(Event::Compared(&comparison));
        }
    }

    fn settings(&self) -> Result<GameSettings> {
        let mut defaults = self.games.defaults();
        let limits = &mut defaults.limits;
        // A clock that the user gives is meant as it stands.
        if self.games.limits.clock.is_none() && limits.clock.is_none_or(|clock| clock > PACE) {
            limits.pace = Some(PACE);
            limits.move_limit.get_or_insert(MOVE_LIMIT);
        }
        self.games.over(defaults)
    }

    fn read_players(&self, settings: &GameSettings) -> Result<Vec<Submission>> {
        let (reader, here) = (settings.player_reader(None), std::env::current_dir()?);
        let read = self.players.iter().map(|player| reader.read_named(player, &here));
        let changes = enrol(&mut [], read.collect::<Result<_>>()?, &[], &ClassSettings::default())?;
        if let Some(who) = changes.iter().find_map(|change| change.submission.source.attended()) {
            refuse!("{who} cannot be compared; give a bot");
        }
        Ok(changes.into_iter().map(|change| change.submission).collect())
    }

    fn forecast(&self, comparison: &Comparison, settings: &GameSettings) -> String {
        let ([new, old], budget) =
            (comparison.bots.each_ref().map(|bot| &bot.name), self.time_budget);
        let pace =
            settings.limits.pace.map(|pace| format!(" Each is told that it has {pace} a game."));
        format!(
            "Playing {new} and {old} against the same opponents, for at most {budget}.{}",
            pace.unwrap_or_default()
        )
    }
}

fn opponents_for(game: &dyn AnyGame) -> Result<Vec<String>> {
    let mut able = Vec::new();
    for &player in game.builtins().varied_opponents() {
        if game.why_cannot_play(player)?.is_none() {
            able.push(player.to_owned());
        }
    }
    if able.is_empty() {
        refuse!(
            "no built-in player can play this game, so there is no opponent to compare against; play the two against each other with `testgame tournament NEW OLD --sprt --out DIR`"
        );
    }
    Ok(able)
}

fn build(
    setup: &Setup,
    class: &ClassSettings,
    submission: Submission,
    reporter: &dyn Reporter,
) -> Result<Contestant> {
    let candidate =
        Candidate { submission, revision: 0, opening: &[], ready_by: None, finds_own_pace: false };
    let Admitted { entrant, failure, .. } = admit(setup, setup.build_context(class), candidate)?;
    failure.map_or(Ok(()), Err)?;
    setup.report_build(&entrant, reporter);
    if let Some(problem) = entrant.problem() {
        let name = quote(entrant.name());
        ensure!(!entrant.waits_for_staff(), "{name} cannot play on this machine: {problem}");
        refuse!("{name} cannot play, so there is nothing to compare: {problem}");
    }
    Ok(entrant.contestant)
}

/// A game that the host spoils is played again, and so is one that the built-in forfeits, since
/// neither says anything about the bot.
fn play(
    setup: &Setup,
    bot: &Contestant,
    opponent: &str,
    PairedGame { seat, seed, .. }: PairedGame,
    launcher: &mut Launcher,
) -> Result<GameRecord> {
    pin_this_thread(&launcher.conditions.cores);
    let opponent = builtin_contestant(opponent);
    let mut players = [opponent.clone(), opponent];
    players[seat] = bot.clone();
    let mut spec = setup.game_spec("compare".into(), players, Vec::new());
    spec.seed = seed;
    // An opponent that was short of time would play differently in the two games of a pair.
    spec.unpaced_seat = Some(seat.other());
    let mut attempt = || {
        interrupt::check()?;
        let record = setup.settings.game.play(&spec, launcher, &Unobserved)?.record;
        match &record.players[seat.other()].fault {
            Some(fault) => Err(anyhow!("an opponent failed: {} Give looser limits.", fault.detail)),
            None => Ok(record),
        }
    };
    (1..ATTEMPTS).fold(attempt(), |played, _| played.or_else(|_| attempt()))
}
