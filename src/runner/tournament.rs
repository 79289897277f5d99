//! The run that `tournament`, `ladder` and `autograde` share, in three steps with a type for each.
//!
//! A [`TournamentRequest`] is enrolled, which reads the entrants and refuses whatever is wrong before
//! anything is written. [`Enrolled`] is planned, which builds and stores. [`Planned`] plays what is missing.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use super::capacity::{fitting_jobs, jobs_for_entrants};
use super::cluster::{self, Cluster, ClusterChoice};
use super::enrol::contest::{Contest, Run};
use super::enrol::enrolment::Enrolment;
use super::enrol::planning::{PlanRequest, plan};
use super::enrol::{class_settings, preflight};
use super::event::{Event, Forecast, Reporter};
use super::play::dispatcher;
use super::settings::{GameChoices, GameSettings, TournamentChoices, secret_seed};
use super::setup::{Setup, require_guarded_files, runs_others_work};
use super::time_budget::TimeBudget;
use crate::entrants::Deadline;
use crate::entrants::read::Reader;
use crate::games::AnyGame;
use crate::model::class::ClassSettings;
use crate::model::ladder::Ladder;
use crate::model::tournament::Tournament;
use crate::process::Mechanisms;
use crate::standings::Standings;
use crate::store::{Folder, Ledger, Lock, migrate};
use crate::support::files;
use crate::support::refusal::refuse;
use crate::support::text::{list, quote_path};

pub struct TournamentRequest {
    pub out: PathBuf,
    /// As on the command line: players, classes, rosters and TOML files.
    pub entrants: Vec<String>,
    pub games: GameChoices,
    pub tournament: TournamentChoices,
    pub class: ClassSettings,
    pub jobs: Option<usize>,
    /// `None` to play on this machine.
    pub cluster: Option<ClusterChoice>,
    /// Others will play the games, so this machine's size does not matter.
    pub plan_only: bool,
    /// Whether a grading service will take the result without anyone looking at it.
    pub is_for_service: bool,
}

/// A tournament that is built and stored. No other run can use its folder while this lives.
pub struct Planned {
    pub ledger: Ledger,
    pub setup: Setup,
    budget: Option<TimeBudget>,
    /// The entrants that planning has just started on this host.
    proved: Vec<usize>,
    cluster: Option<Box<dyn Cluster>>,
    jobs: usize,
    _lock: Lock,
}

/// A request whose entrants have been read, and whose settings are resolved. Nothing is built yet.
pub struct Enrolled<'a> {
    contest: &'a dyn Contest,
    request: TournamentRequest,
    /// As the folder held it when the entrants were read.
    on_disk: Option<Tournament>,
    pub tournament: Tournament,
    pub enrolment: Enrolment,
    /// The time that the teams have to share, if it is limited.
    pub budget: Option<TimeBudget>,
    /// Whether an autograder's settings have changed, so that none of its games counts any more.
    replays: bool,
    games: GameSettings,
    class: ClassSettings,
    _archives: Vec<TempDir>,
}

impl TournamentRequest {
    pub fn plan(self, contest: &dyn Contest, reporter: &dyn Reporter) -> Result<Planned> {
        self.enrol(contest, reporter)?.plan(reporter)
    }

    /// Refuses whatever is wrong with the request. It changes nothing on disk.
    pub fn enrol<'a>(
        self,
        contest: &'a dyn Contest,
        reporter: &dyn Reporter,
    ) -> Result<Enrolled<'a>> {
        let (out, takes_new_versions) = (&self.out, contest.policy().takes_new_versions);
        let on_disk = Folder::peek(out)?;
        let mut stored = contest.amend(out, on_disk.clone())?;
        let (games, accepts_no_isolation) = self.resolve_games(stored.as_ref(), reporter)?;
        if !takes_new_versions && stored.as_ref().is_some_and(|old| old.given != games.given) {
            reporter.report(Event::GivenMore);
        }
        let (class, own_settings) =
            self.resolve_class(contest, stored.as_mut(), &games, reporter)?;

        let deadline = own_settings.deadline.clone().or(class.deadline.clone());
        let mut reader = Reader::new(games.player_reader(deadline.map(Deadline)), &class);
        let run = Run {
            arguments: &self.entrants,
            out,
            stored: stored.as_ref(),
            games: &games,
            class: &class,
        };
        let mut enrolment = contest.enrol(run, &own_settings, &mut reader, reporter)?;
        // The teams of a ladder or an autograder were listed when they joined.
        let is_routine = takes_new_versions && stored.is_some() && enrolment.changes.is_empty();
        reader.account.use_names_of(&enrolment.teams());
        reporter.report(Event::Read { account: &reader.account, is_routine });
        if !enrolment.unlisted.is_empty() {
            reporter.report(Event::Unlisted { names: &enrolment.unlisted, results: out });
        }

        let entrants = enrolment.headcount(out, stored.as_ref())?;
        let stored_settings = stored.as_ref().map(|stored| &stored.settings);
        let settings = self.tournament.resolve(
            &games,
            entrants,
            enrolment.rubric.as_ref(),
            stored_settings,
        )?;
        contest.accept_settings(&settings, &mut enrolment)?;
        let mut replays = false;
        if let Some(stored) = &stored {
            replays = contest.needs_replay(stored, &settings, &enrolment)?;
            if replays {
                reporter.report(Event::Replaying { stored: &stored.settings, chosen: &settings });
            }
        } else if games.game.needs_secret_seed() && games.isolation.keep_files {
            refuse!(
                "with --keep-files a bot could remember a deal, and each is played twice; leave it out"
            );
        }

        let mut tournament = stored.unwrap_or_else(|| Tournament::new(settings.clone(), entrants));
        tournament.settings = settings;
        tournament.ladder = enrolment.ladder.take().or(tournament.ladder);
        tournament.rubric = enrolment.rubric.take().or(tournament.rubric);
        tournament.given = games.given.clone();
        let joining = enrolment.new_students(&tournament);
        if !accepts_no_isolation && (self.is_for_service || runs_others_work(&tournament, joining))
        {
            require_guarded_files(&games)?;
        }
        let _archives = reader.unpacked;
        Ok(Enrolled {
            contest,
            request: self,
            on_disk,
            tournament,
            enrolment,
            budget: None,
            replays,
            games,
            class,
            _archives,
        })
    }

    /// Also says whether the user has turned isolation off on a machine that has none to give. That
    /// holds for this run only, so the folder still asks for isolation on any other machine.
    fn resolve_games(
        &self,
        stored: Option<&Tournament>,
        reporter: &dyn Reporter,
    ) -> Result<(GameSettings, bool)> {
        let Some(stored) = stored else { return Ok((self.games.over(self.defaults())?, false)) };
        let base = GameSettings::stored(stored, &self.out)?;
        self.compare_games(&*base.game, stored, reporter)?;
        let was_isolated = base.isolation.isolate;
        let mut games = self.games.over(base)?;
        let accepts_none =
            was_isolated && !games.isolation.isolate && !Mechanisms::available()?.guard_files();
        games.isolation.isolate |= accepts_none;
        Ok((games, accepts_none))
    }

    /// A folder plays by its own `copy` of a course's game, whatever has become of the original.
    fn compare_games(
        &self,
        copy: &dyn AnyGame,
        stored: &Tournament,
        reporter: &dyn Reporter,
    ) -> Result<()> {
        let typed = self
            .games
            .game
            .as_ref()
            .map(|game| game.package().and_then(|package| package.folder.as_ref()));
        let original =
            typed.unwrap_or(stored.game_source.as_ref()).filter(|folder| folder.is_dir());
        let Some((copy, original)) = copy.package().zip(original) else { return Ok(()) };
        let files = copy.differences(original);
        if !files.is_empty() {
            copy.require_unchanged()?;
            if typed.is_some() {
                refuse!(
                    "the game differs from this folder's copy in {}; give another --out to play the new version, or leave out --game to go on with the old",
                    list(files.iter().map(quote_path))
                );
            }
            reporter.report(Event::GameEdited(&files));
        }
        Ok(())
    }

    fn defaults(&self) -> GameSettings {
        let mut defaults = self.games.defaults();
        if defaults.game.needs_secret_seed() {
            defaults.seed = secret_seed();
        }
        defaults
    }

    /// Gives the class's settings for this run, and those that the teams which it builds keep as their own.
    ///
    /// A contest that takes new versions makes the typed settings the class's. A plain tournament keeps
    /// the class's as they are, so typed ones that differ are an exception for the teams that it builds.
    fn resolve_class(
        &self,
        contest: &dyn Contest,
        stored: Option<&mut Tournament>,
        games: &GameSettings,
        reporter: &dyn Reporter,
    ) -> Result<(ClassSettings, ClassSettings)> {
        let (arguments, out) = (&self.entrants[..], &self.out);
        class_settings::validate(&self.class)?;
        let run = Run { arguments, out, stored: stored.as_deref(), games, class: &self.class };
        let for_a_few = contest.settings_for_a_few(run)?;
        let names = class_settings::differences(&for_a_few, &ClassSettings::default(), out);
        if !names.is_empty() {
            reporter.report(Event::SettingsForAFew(&names));
        }
        let typed = class_settings::without(self.class.clone(), &for_a_few);
        let class = class_settings::for_reading(arguments, &typed, run.stored);
        let Some(Tournament { class: Some(usual), entrants, .. }) = stored else {
            return Ok((class, for_a_few));
        };
        let names = class_settings::differences(&typed, usual, out);
        if names.is_empty() {
            return Ok((class, for_a_few));
        }
        let differing = class_settings::exception(&typed, usual, out);
        if !contest.policy().takes_new_versions {
            reporter.report(Event::ClassSettingsDiffer(&names));
            return Ok((class, differing));
        }
        reporter.report(Event::ClassSettingsReplaced(&names));
        for team in entrants {
            class_settings::apply_to_all(&mut team.origin, &differing);
        }
        Ok((class, for_a_few))
    }
}

impl Enrolled<'_> {
    /// Builds what is new, and stores the tournament.
    pub fn plan(self, reporter: &dyn Reporter) -> Result<Planned> {
        let Enrolled {
            contest,
            request,
            on_disk,
            mut tournament,
            enrolment,
            budget,
            replays,
            games,
            class,
            _archives,
        } = self;
        let out = &request.out;
        let is_new = !out.exists();
        let (folder, lock) = Folder::claim(out)?;
        if Folder::peek(out)? != on_disk {
            refuse!("another testgame has just changed {}; run this again", out.display());
        }
        let prepare = || -> Result<_> {
            let connect = |choice: &ClusterChoice| {
                choice.connect(&folder.path, &tournament.settings, request.jobs)
            };
            let cluster = request.cluster.as_ref().map(connect).transpose()?;
            let jobs = match &cluster {
                Some(cluster) => cluster.slots(),
                None if request.plan_only => request.jobs.unwrap_or(1),
                None => fitting_jobs(request.jobs, &games, reporter)?,
            };
            let sets_class = on_disk.as_ref().is_none_or(|old| {
                contest.policy().takes_new_versions
                    || enrolment.changes.is_empty() && migrate::adopts_class_settings(old, &class)
            });
            if sets_class {
                tournament.class = Some(class_settings::to_store(&class, &folder.path)?);
            }
            if let Some(package) = games.game.package().filter(|_| on_disk.is_none()) {
                package.store(&folder.path)?;
                tournament.game_source = package.folder.clone();
            }
            let staff_files = contest.keep_staff_files(&folder.path)?;
            let wanted = PlanRequest { tournament, enrolment, class, staff_files, replays, budget };
            Ok((plan(&folder, contest, wanted, reporter)?, cluster, jobs))
        };
        let ((setup, proved), cluster, mut jobs) = prepare().inspect_err(|_| {
            if is_new {
                _ = files::remove_folder(&folder.path);
            }
        })?;

        let ledger = Ledger::read(folder)?;
        if cluster.is_none() {
            jobs = jobs_for_entrants(&setup, &ledger.tournament().entrants, jobs, reporter)?;
        }
        // An autograder's matches end early, so a forecast of their longest possible time would mislead.
        if ledger.tournament().policy().students_meet {
            reporter.report(Event::Starting(forecast(&ledger, jobs)));
        }
        if request.plan_only {
            ledger.folder().write_standings(&Standings::of(&ledger))?;
        }
        Ok(Planned { ledger, setup, budget, proved, cluster, jobs, _lock: lock })
    }
}

impl Planned {
    /// Returns when no game is missing, or fails with what kept it from getting there.
    pub fn play(&mut self, reporter: &dyn Reporter) -> Result<()> {
        let played = match &mut self.cluster {
            Some(cluster) => cluster::play_missing(&mut self.ledger, cluster.as_mut(), reporter),
            None => preflight::find_held(&self.setup, &self.ledger, &self.proved, reporter)
                .and_then(|held| {
                    dispatcher::play_missing(
                        &mut self.ledger,
                        &self.setup,
                        self.jobs,
                        None,
                        held,
                        self.budget,
                        reporter,
                    )
                }),
        };
        reporter.report(Event::Ended);
        played
    }
}

fn forecast(ledger: &Ledger, jobs: usize) -> Forecast {
    let (plan, settings) = (ledger.plan(), &ledger.tournament().settings);
    let (entrants, limits) = (ledger.tournament().entrants.len(), &settings.limits);
    let (games, played) = (plan.games(), plan.played(ledger.results()).count() as u64);
    let thinking = limits.longest_thinking(ledger.game().info().most_turns);
    // A round cannot start before the last has ended, so each may leave slots idle.
    let rounds = if plan.later_games > 0 { settings.schedule.kind().rounds(entrants) } else { 1 };
    let waves = ((games - played).div_ceil(jobs as u64) + rounds - 1).min(games - played);
    let longest = thinking.map(|thinking| {
        Duration::from_millis((2 * (thinking.0 + limits.init_limit.0)).saturating_mul(waves))
    });
    let round = ledger.tournament().ladder.as_ref().map(Ladder::round);
    Forecast { round, entrants, games, played, jobs, longest }
}
