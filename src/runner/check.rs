//! Builds entrants in a scratch folder and tries each, as a tournament would treat it.

use anyhow::{Result, bail, ensure};

use super::capacity::{fitting_jobs, jobs_for_channel};
use super::checkup::Checkup;
use super::class_settings;
use super::event::{Event, Reporter};
use super::examiner::examine;
use super::parallel::in_parallel;
use super::preflight::first_start;
use super::refusal::Refusal;
use super::settings::GameChoices;
use super::setup::Setup;
use crate::entrants::build;
use crate::entrants::read::{Change, Reader, enrol};
use crate::entrants::{Deadline, Submission};
use crate::games::course::trial::{Findings, try_rules};
use crate::games::{self, SharedGame};
use crate::model::class::ClassSettings;
use crate::model::units::Millis;
use crate::process::{Cores, scratch_folder};
use crate::referee::Purpose;

const CLOCK: Millis = Millis::seconds(10);

pub struct CheckRequest {
    pub entrants: Vec<String>,
    pub games: GameChoices,
    pub class: ClassSettings,
    pub jobs: Option<usize>,
}

impl CheckRequest {
    /// Tries the rules of a course's own game, with no entrant.
    pub fn try_game(self) -> Result<(SharedGame, Findings)> {
        let game = self.games.game.ok_or(Refusal::NothingToCheck)?;
        let package = game.package().ok_or(Refusal::NothingToCheck)?.clone();
        games::settings::refuse_rules_but(game.info(), &self.games.rules)?;
        Ok((game, try_rules(package, &self.games.rules, self.games.seed.unwrap_or(1))?))
    }

    /// The findings, in the order of the entrants. Each is also reported as soon as it is known.
    pub fn run(self, reporter: &dyn Reporter) -> Result<Vec<Checkup>> {
        let mut defaults = self.games.defaults();
        defaults.limits.clock = defaults.limits.clock.and(Some(CLOCK));
        let settings = self.games.over(defaults)?;
        let limits = settings.limits;
        ensure!(limits.clock.or(limits.move_limit).is_some(), Refusal::UntimedCheck);

        let class = self.class;
        class_settings::validate(&class)?;
        let mut reader =
            Reader::new(settings.player_reader(class.deadline.clone().map(Deadline)), &class);
        let changes = enrol(&mut [], reader.read_all(&self.entrants)?, &[])?;
        reporter.report(Event::Read { account: &reader.account, is_routine: false });
        if let Some(who) = changes.iter().find_map(|change| change.submission.source.attended()) {
            bail!(Refusal::AttendedInCheck(who));
        }
        let builds = scratch_folder()?;
        let origins = changes.iter().map(|change| &change.submission.origin);
        let setup = Setup::new(settings.clone(), builds.path(), origins, reporter)?;
        let jobs = fitting_jobs(self.jobs, &settings, reporter)?.min(changes.len());
        let jobs = jobs_for_channel(&setup, jobs, reporter)?;
        let cores = Cores::claim(jobs, settings.isolation.cores_per_game);

        reporter.report(Event::Checking(changes.len()));
        let checked = in_parallel(changes, jobs, |job, Change { submission, .. }| {
            let context = setup.build_context(&class);
            let entrant = build::prepare(context, Submission { alias: None, ..submission }, 0)?;
            // Stops the check if it is this host that cannot start the entrant.
            first_start(&setup, &entrant, &[])?;
            let launcher = setup.launcher(cores.of_slot(job), Purpose::Ordinary);
            let checkup = examine(&entrant, &setup, context, launcher)?;
            reporter.report(Event::Checked { checkup: &checkup, limits: &limits });
            Ok((entrant, checkup))
        })?;
        let (entrants, checkups): (Vec<_>, _) = checked.into_iter().unzip();
        reporter.report(Event::Entered { entrants: &entrants, fresh: &[] });
        Ok(checkups)
    }
}
