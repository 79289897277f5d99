//! Plans a results folder, and plays what it lacks.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::capacity::{fitting_jobs, jobs_for_entrants};
use super::cluster::{self, Cluster, ClusterChoice};
use super::enrolment::Enrolment;
use super::event::{Event, Forecast, Reporter};
use super::planning::{PlanRequest, plan};
use super::refusal::Refusal;
use super::reruns::RerunRequest;
use super::settings::{GameChoices, GameSettings, TournamentChoices};
use super::setup::Setup;
use super::{class_settings, local, preflight};
use crate::entrants::Deadline;
use crate::entrants::read::Reader;
use crate::model::class::ClassSettings;
use crate::model::tournament::Tournament;
use crate::standings::Standings;
use crate::store::{Folder, Ledger, Lock};
use crate::support::files;

pub struct TournamentRequest {
    pub out: PathBuf,
    /// As on the command line: players, classes, rosters and TOML files.
    pub entrants: Vec<String>,
    /// Teams to build and play again, each as a name or as `NAME=PATH`.
    pub reruns: Vec<String>,
    /// Games to play again, or a rerun to take back.
    pub rerun_request: Option<RerunRequest>,
    pub games: GameChoices,
    pub tournament: TournamentChoices,
    pub class: ClassSettings,
    pub jobs: Option<usize>,
    /// `None` to play on this machine.
    pub cluster: Option<ClusterChoice>,
    /// Others will play the games, so this machine's size does not matter.
    pub plan_only: bool,
}

/// A tournament that is built and stored. No other run can use its folder while this lives.
pub struct Planned {
    pub ledger: Ledger,
    setup: Setup,
    /// The entrants that planning has just started on this host.
    proved: Vec<usize>,
    cluster: Option<Box<dyn Cluster>>,
    jobs: usize,
    _lock: Lock,
}

impl TournamentRequest {
    pub fn plan(self, reporter: &dyn Reporter) -> Result<Planned> {
        let out = &self.out;
        let on_disk = Folder::peek(out)?;
        let stored = match &self.rerun_request {
            None => on_disk.clone(),
            Some(request) => {
                ensure!(on_disk.is_some(), Refusal::NothingToRerun(out.clone()));
                Some(request.applied_to(&Ledger::open(out)?)?)
            }
        };
        let stored_settings = stored.as_ref().map(|stored| &stored.settings);
        let base = stored_settings.map_or(Ok(self.games.defaults()), GameSettings::stored)?;
        let games = self.games.over(base)?;
        let stored_class = stored.as_ref().and_then(|stored| stored.class.clone());
        class_settings::validate(&self.class)?;
        let mut class = self.class.clone().over(stored_class.clone().unwrap_or_default());
        // A late team's folder is not laid out as the class's download was.
        let is_known = stored
            .iter()
            .flat_map(Tournament::origins)
            .any(|origin| self.entrants.contains(&origin.argument));
        if !self.entrants.is_empty() && !is_known {
            class.platform = self.class.platform;
        }
        let mut reader =
            Reader::new(games.player_reader(class.deadline.clone().map(Deadline)), &class);
        let enrolment =
            Enrolment::read(&self.entrants, &self.reruns, out, stored.as_ref(), &mut reader)?;
        reporter.report(Event::Read(&reader.account));
        if !enrolment.unlisted.is_empty() {
            reporter.report(Event::Unlisted { names: &enrolment.unlisted, results: out });
        }
        let differing =
            stored_class.map(|stored| class_settings::differences(&self.class, &stored, out));
        if let Some(names @ [_, ..]) = differing.as_deref() {
            reporter.report(Event::ClassSettingsDiffer(names));
        }
        let entrants = enrolment.headcount(out, stored.as_ref())?;
        let settings = self.tournament.resolve(&games, entrants, stored_settings)?;

        let is_new = !out.exists();
        let (folder, lock) = Folder::claim(out)?;
        ensure!(Folder::peek(out)? == on_disk, Refusal::ChangedMeanwhile(out.clone()));
        let prepare = || -> Result<_> {
            let connect =
                |choice: &ClusterChoice| choice.connect(&folder.path, &settings, self.jobs);
            let cluster = self.cluster.as_ref().map(connect).transpose()?;
            let jobs = match &cluster {
                Some(cluster) => cluster.slots(),
                None if self.plan_only => self.jobs.unwrap_or(1),
                None => fitting_jobs(self.jobs, &games, reporter)?,
            };
            // A folder from before they were stored takes them from a command that only goes on.
            let only_goes_on = enrolment.changes.is_empty() && class != ClassSettings::default();
            let stores_class =
                stored.as_ref().is_none_or(|old| old.class.is_none() && only_goes_on);
            let mut tournament = stored.unwrap_or_else(|| Tournament::new(settings, entrants));
            if stores_class {
                tournament.class = Some(class_settings::to_store(&class, &folder.path)?);
            }
            let request = PlanRequest { tournament, enrolment, class: class.clone() };
            Ok((plan(&folder, request, reporter)?, cluster, jobs))
        };
        let ((setup, proved), cluster, mut jobs) =
            prepare().inspect_err(|_| _ = is_new.then(|| files::remove_folder(&folder.path)))?;

        let ledger = Ledger::read(folder)?;
        if cluster.is_none() {
            jobs = jobs_for_entrants(&setup, &ledger.tournament.entrants, jobs, reporter)?;
        }
        reporter.report(Event::Starting(forecast(&ledger, jobs)));
        if self.plan_only {
            ledger.folder.write_standings(&Standings::of(&ledger))?;
        }
        Ok(Planned { ledger, setup, proved, cluster, jobs, _lock: lock })
    }
}

impl Planned {
    /// Returns when no game is missing, or fails with what kept it from getting there.
    pub fn play(&mut self, reporter: &dyn Reporter) -> Result<()> {
        let played = match &mut self.cluster {
            Some(cluster) => cluster::play_missing(&mut self.ledger, cluster.as_mut(), reporter),
            None => {
                preflight::require_all(&self.setup, &self.ledger, &self.proved).and_then(|()| {
                    local::play_missing(&mut self.ledger, &self.setup, self.jobs, None, reporter)
                })
            }
        };
        reporter.report(Event::Ended);
        played
    }
}

fn forecast(ledger: &Ledger, jobs: usize) -> Forecast {
    let (plan, settings) = (ledger.plan(), &ledger.tournament.settings);
    let (entrants, limits) = (ledger.tournament.entrants.len(), &settings.limits);
    let (games, played) = (plan.games(), plan.played(&ledger.results).count() as u64);
    let thinking = limits.longest_thinking(ledger.game.info().most_turns);
    // A round cannot start before the last has ended, so each may leave slots idle.
    let rounds = if plan.later_games > 0 { settings.schedule.rounds(entrants) } else { 1 };
    let waves = ((games - played).div_ceil(jobs as u64) + rounds - 1).min(games - played);
    let longest = thinking.map(|thinking| {
        Duration::from_millis((2 * (thinking.0 + limits.init_limit.0)).saturating_mul(waves))
    });
    Forecast { entrants, games, played, jobs, longest }
}
