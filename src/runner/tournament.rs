//! The run that `tournament`, `ladder` and `autograde` share, in three steps with a type for each.
//!
//! Enrolling a [`TournamentRequest`] reads the entrants, and refuses bad input before any write.
//! Planning an [`Enrolled`] builds and stores them. [`Planned`] then plays the missing games.

use std::path::PathBuf;

use anyhow::Result;
use tempfile::TempDir;

use super::capacity::{fitting_jobs, jobs_for_entrants, longest_game};
use super::cluster::{self, Cluster, ClusterChoice};
use super::enrol::contest::{Contest, Run};
use super::enrol::enrolment::Enrolment;
use super::enrol::planning::build_and_store;
use super::enrol::{class_settings, preflight};
use super::event::{Event, Reporter};
use super::play::dispatcher;
use super::settings::{GameChoices, GameSettings, TournamentChoices, secret_seed};
use super::setup::{Setup, require_guarded_files, runs_others_work};
use super::time_budget::TimeBudget;
use crate::entrants::Deadline;
use crate::entrants::read::EntrantReader;
use crate::games::AnyGame;
use crate::model::{ClassSettings, Tournament, readable_ms};
use crate::process::Mechanisms;
use crate::standings::Standings;
use crate::store::{Folder, Ledger, Lock, migrate};
use crate::support::{count, files, list, quote, quote_path, refuse, shell_word};

const DAY_MS: u64 = 24 * 3_600_000;

pub struct TournamentRequest {
    pub out: PathBuf,
    /// The entrants as typed: players, classes, rosters and TOML files.
    pub entrants: Vec<String>,
    pub games: GameChoices,
    pub tournament: TournamentChoices,
    pub class: ClassSettings,
    pub jobs: Option<usize>,
    /// `None` to play on this machine.
    pub cluster: Option<ClusterChoice>,
    /// The time that the run has, if it is limited. It shapes the order of the games, and the
    /// caller stops the run at its end.
    pub budget: Option<TimeBudget>,
    /// Whether workers will play the games later, so that this machine's size does not matter.
    pub plan_only: bool,
    /// Whether a grading service will take the result without anyone looking at it.
    pub is_for_service: bool,
}

/// A tournament that is built and stored. It holds the folder's lock, which keeps other runs out.
pub struct Planned {
    pub ledger: Ledger,
    pub setup: Setup,
    budget: Option<TimeBudget>,
    /// The entrants that planning has just started on this host.
    just_started: Vec<usize>,
    cluster: Option<Box<dyn Cluster>>,
    jobs: usize,
    _lock: Lock,
}

/// A request whose entrants have been read, and whose settings are resolved. Nothing is built yet.
pub struct Enrolled<'a> {
    contest: &'a dyn Contest,
    request: TournamentRequest,
    /// The tournament as the folder held it when the entrants were read.
    on_disk: Option<Tournament>,
    pub tournament: Tournament,
    pub enrolment: Enrolment,
    /// The time that an autograder's teams have to share, of which each build gets a part.
    pub budget: Option<TimeBudget>,
    games: GameSettings,
    class: ClassSettings,
    /// The unpacked downloads, which the builds read.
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
            reporter.note(
                "note: the games that are played already stand; replay a team that lacked what is given now with --rerun NAME",
            );
        }
        let (class, own_settings) =
            self.resolve_class(contest, stored.as_mut(), &games, reporter)?;

        let deadline = own_settings.deadline.clone().or(class.deadline.clone());
        let mut reader = EntrantReader::new(games.player_reader(deadline.map(Deadline)), &class);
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
            reporter.warn(&format!(
                "no longer listed, but still playing: {}; take a team out with: testgame withdraw {} NAME --reason TEXT",
                list(enrolment.unlisted.iter().map(quote)),
                shell_word(out)
            ));
        }

        let entrants = enrolment.headcount(out, stored.as_ref())?;
        let rubric = enrolment.rubric.as_ref();
        let stored_settings = stored.as_ref().map(|stored| &stored.settings);
        let settings = self.tournament.resolve(&games, entrants, rubric, stored_settings)?;
        contest.accept_settings(&settings, &mut enrolment)?;
        if let Some(stored) = &stored {
            enrolment.replays = contest.needs_replay(stored, &settings, &enrolment)?;
            if enrolment.replays {
                let changes = stored.settings.changes_in(&settings);
                reporter.note(&format!("note: every game is played again, since {changes}"));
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
        if !accepts_no_isolation && (self.is_for_service || runs_others_work(&tournament, &joining))
        {
            require_guarded_files(&games)?;
        }
        let _archives = reader.unpacked;
        Ok(Enrolled {
            contest,
            budget: None,
            request: self,
            on_disk,
            tournament,
            enrolment,
            games,
            class,
            _archives,
        })
    }

    /// Gives the games' settings, and whether the user has turned isolation off on a machine that
    /// has none. That choice holds for this run only, so the folder still asks for isolation
    /// elsewhere.
    fn resolve_games(
        &self,
        stored: Option<&Tournament>,
        reporter: &dyn Reporter,
    ) -> Result<(GameSettings, bool)> {
        let Some(stored) = stored else {
            let mut defaults = self.games.defaults();
            if defaults.game.needs_secret_seed() {
                defaults.seed = secret_seed();
            }
            return Ok((self.games.over(defaults)?, false));
        };
        let base = GameSettings::stored(stored, &self.out)?;
        self.compare_games(&*base.game, stored, reporter)?;
        base.game.prepare_runtime(&|note| reporter.note(note))?;
        let was_isolated = base.isolation.isolate;
        let mut games = self.games.over(base)?;
        let accepts_none =
            was_isolated && !games.isolation.isolate && !Mechanisms::available()?.guard_files();
        games.isolation.isolate |= accepts_none;
        Ok((games, accepts_none))
    }

    /// A folder plays by its own `copy` of a custom game. If the original has changed, this warns,
    /// or refuses if the user named the original with `--game`.
    fn compare_games(
        &self,
        copy: &dyn AnyGame,
        stored: &Tournament,
        reporter: &dyn Reporter,
    ) -> Result<()> {
        let original = match &self.games.game {
            Some(typed) => typed.package().and_then(|package| package.folder.as_ref()),
            None => stored.game_source.as_ref(),
        };
        let original = original.filter(|folder| folder.is_dir());
        let Some((copy, original)) = copy.package().zip(original) else { return Ok(()) };
        let files = copy.differences(original);
        if files.is_empty() {
            return Ok(());
        }
        copy.require_unchanged()?;
        let files = list(files.iter().map(quote_path));
        if self.games.game.is_some() {
            refuse!(
                "the game differs from this folder's copy in {files}; give another --out to play the new version, or leave out --game to go on with the old"
            );
        }
        reporter.warn(&format!(
            "this folder plays by its own copy of the game, without the changes to {files}; give another --out to play the new version"
        ));
        Ok(())
    }

    /// Gives the class's settings for this run, and the exceptions for the teams that it builds.
    ///
    /// A contest that takes new versions makes the typed settings the class's. A plain tournament
    /// never changes the class's, so typed settings that differ become exceptions.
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
        if let Some(flags) = class_settings::as_flags(&for_a_few) {
            reporter.note(&format!(
                "note: the new {flags} will hold only for the teams given now, and for their later builds; give the whole class to change it for all"
            ));
        }
        let typed = class_settings::without(self.class.clone(), &for_a_few);
        let class = class_settings::for_reading(arguments, &typed, run.stored);
        let Some(Tournament { class: Some(usual), entrants, .. }) = stored else {
            return Ok((class, for_a_few));
        };
        let differing = class_settings::exception(&typed, usual, out);
        let Some(flags) = class_settings::as_flags(&differing) else {
            return Ok((class, for_a_few));
        };
        if !contest.policy().takes_new_versions {
            reporter.warn(&format!(
                "the folder keeps what it was begun with, so the new {flags} will hold only for teams that join or are named with --rerun now, and for their later builds"
            ));
            return Ok((class, differing));
        }
        reporter
            .note(&format!("note: every team that is read is built again, for the new {flags}"));
        for team in entrants {
            class_settings::apply_to_all(&mut team.origin, &differing);
        }
        Ok((class, for_a_few))
    }
}

impl Enrolled<'_> {
    /// Builds what is new, and stores the tournament. If that fails, a new folder is removed.
    pub fn plan(self, reporter: &dyn Reporter) -> Result<Planned> {
        let out = &self.request.out;
        let is_new = !out.exists();
        let (folder, lock) = Folder::claim(out)?;
        if Folder::peek(out)? != self.on_disk {
            refuse!("another testgame has just changed {}; run this again", out.display());
        }
        let (plan_only, budget) = (self.request.plan_only, self.budget);
        let run_budget = budget.or(self.request.budget);
        let takes_budget = !plan_only && !self.contest.policy().takes_new_versions;
        let prepare = || -> Result<_> {
            let (cluster, jobs) = self.choose_machines(&folder, reporter)?;
            let tournament = self.with_class_and_game(&folder)?;
            let (contest, enrolment, class) = (self.contest, self.enrolment, &self.class);
            let built =
                build_and_store(&folder, contest, tournament, enrolment, class, budget, reporter)?;
            Ok((cluster, jobs, built))
        };
        let (cluster, mut jobs, (setup, just_started)) = prepare().inspect_err(|_| {
            if is_new {
                _ = files::remove_folder(&folder.path);
            }
        })?;

        let ledger = Ledger::read(folder)?;
        if cluster.is_none() {
            jobs = jobs_for_entrants(&setup, &ledger.tournament().entrants, jobs, reporter)?;
        }
        // An autograder's matches end early, so a forecast of their longest time would mislead.
        if ledger.tournament().policy().students_meet {
            forecast(&ledger, jobs, takes_budget && run_budget.is_none(), reporter);
        }
        if plan_only {
            ledger.folder().write_standings(&Standings::of(&ledger))?;
        }
        Ok(Planned { ledger, setup, budget: run_budget, just_started, cluster, jobs, _lock: lock })
    }

    /// Gives the cluster, if one was chosen, and the number of games to play at once.
    fn choose_machines(
        &self,
        folder: &Folder,
        reporter: &dyn Reporter,
    ) -> Result<(Option<Box<dyn Cluster>>, usize)> {
        let jobs = self.request.jobs;
        Ok(match &self.request.cluster {
            Some(choice) => {
                let cluster = choice.connect(&folder.path, &self.tournament.settings, jobs)?;
                let slots = cluster.slots();
                (Some(cluster), slots)
            }
            None if self.request.plan_only => (None, jobs.unwrap_or(1)),
            None => (None, fitting_jobs(jobs, &self.games, reporter)?),
        })
    }

    /// Copies any overlay and custom game into the folder, and gives the tournament with them.
    fn with_class_and_game(&self, folder: &Folder) -> Result<Tournament> {
        let mut tournament = self.tournament.clone();
        let sets_class = self.on_disk.as_ref().is_none_or(|old| {
            self.contest.policy().takes_new_versions
                || self.enrolment.changes.is_empty()
                    && migrate::adopts_class_settings(old, &self.class)
        });
        if sets_class {
            tournament.class = Some(class_settings::to_store(&self.class, &folder.path)?);
        }
        if let Some(package) = self.games.game.package().filter(|_| self.on_disk.is_none()) {
            let runtime = self.games.game.runtime()?;
            package.store(&folder.path, runtime.environment.as_ref().map(|one| &*one.versions))?;
            tournament.game_source = package.folder.clone();
        }
        Ok(tournament)
    }
}

impl Planned {
    /// Returns when no game is missing, or fails with what kept it from getting there.
    pub fn play(&mut self, reporter: &dyn Reporter) -> Result<()> {
        let Planned { ledger, setup, jobs, budget, .. } = self;
        let played = match &mut self.cluster {
            Some(cluster) => cluster::play_missing(ledger, cluster.as_mut(), *budget, reporter),
            None => {
                let held = preflight::find_held(setup, ledger, &self.just_started, reporter)?;
                dispatcher::play_missing(ledger, setup, *jobs, None, held, *budget, reporter)
            }
        };
        reporter.report(Event::Ended);
        played
    }
}

/// Says how large the run is, and how long it takes if every bot uses all of its time. A run that
/// `lacks_budget` and may take days is told of `--time-budget`.
fn forecast(ledger: &Ledger, jobs: usize, lacks_budget: bool, reporter: &dyn Reporter) {
    let (plan, tournament) = (ledger.plan(), ledger.tournament());
    let (entrants, games) = (tournament.entrants.len(), plan.games());
    let left = games - plan.played(ledger.results()).count() as u64;
    // A round cannot start before the last has ended, so each may leave slots idle.
    let schedule = &tournament.settings.schedule;
    let rounds = if plan.later_games > 0 { schedule.kind().rounds(entrants) } else { 1 };
    let waves = (left.div_ceil(jobs as u64) + rounds - 1).min(left);
    let worst_ms = longest_game(ledger).map(|game| game.0.saturating_mul(waves));
    let length = match worst_ms {
        Some(ms) => format!("at worst {}", readable_ms(ms as f64)),
        None => "with no clock to bound them".into(),
    };
    let mut size = format!("{}, {}", count(entrants, "entrant"), count(games as usize, "game"));
    if let Some(ladder) = &tournament.ladder {
        size = format!("Round {}: {size}", ladder.round());
    }
    reporter.note(&match left {
        0 => format!("{size}: all are played."),
        _ if left == games => format!("{size}, {jobs} at a time: {length}."),
        _ => format!("{size}, {left} still to play, {jobs} at a time: {length}."),
    });
    if lacks_budget && worst_ms > Some(DAY_MS) && schedule.kind().has_every_pair() {
        reporter.note(
            "To stop after a night with estimated ranks, and go on later, add --time-budget 8h.",
        );
    }
}
