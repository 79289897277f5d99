//! `testgame check`: builds entrants in a scratch folder and tries each, as a tournament would
//! treat it.
//!
//! Start at [`CheckRequest::run`]. `test_games.rs` plays one entrant's games and fills in its
//! [`Checkup`].

pub(super) mod findings;
mod proof;
mod stuck;
mod test_games;

use anyhow::Result;

pub use self::findings::{CheckStatus, Checkup};
pub use self::proof::prove_playable;
use self::test_games::check_entrant;
use super::capacity::{fitting_jobs, jobs_for_channel};
use super::enrol::admission::{Admitted, Candidate, admit};
use super::enrol::class_settings;
use super::event::{Event, Reporter};
use super::settings::GameChoices;
use super::setup::{Setup, are_own_work, require_guarded_files};
use crate::entrants::build::Problem;
use crate::entrants::read::{EntrantReader, PendingBuild, enrol};
use crate::entrants::{Deadline, Source, Submission};
use crate::games::custom::trial::{Findings, try_rules};
use crate::games::{self, SharedGame};
use crate::model::{ClassSettings, Entrant, Habits, Millis};
use crate::process::{Cores, scratch_folder};
use crate::referee::Purpose;
use crate::support::threads::in_parallel;
use crate::support::{count, interrupt, refuse};

const CLOCK: Millis = Millis::seconds(10);

pub struct CheckRequest {
    pub entrants: Vec<String>,
    pub games: GameChoices,
    pub class: ClassSettings,
    pub jobs: Option<usize>,
}

impl CheckRequest {
    /// Tries the rules of a custom game, with no entrant.
    pub fn try_game(&self) -> Result<(SharedGame, Findings)> {
        let package = self.games.game.as_ref().and_then(|game| game.package()).cloned();
        let Some((game, package)) = self.games.game.clone().zip(package) else {
            refuse!(
                "there is nothing to check; name a bot, or give --game the folder of a course's own game"
            );
        };
        games::settings::refuse_rules_but(game.info(), &self.games.rules)?;
        Ok((game, try_rules(package, &self.games.rules, self.games.seed.unwrap_or(1))?))
    }

    /// Gives a checkup for each entrant, in their order. Each is also reported as soon as it is
    /// known.
    pub fn run(self, reporter: &dyn Reporter) -> Result<Vec<Checkup>> {
        let mut defaults = self.games.defaults();
        defaults.limits.clock = defaults.limits.clock.and(Some(CLOCK));
        let settings = self.games.over(defaults)?;
        let limits = settings.limits;
        if limits.clock.or(limits.move_limit).is_none() {
            refuse!(
                "a check has to end, and plays an untimed game of its own accord; give --clock a time"
            );
        }

        let class = self.class;
        class_settings::validate(&class)?;
        let mut reader = EntrantReader::new(
            settings.player_reader(class.deadline.clone().map(Deadline)),
            &class,
        );
        let changes = enrol(&mut [], reader.read_all(&self.entrants)?, &[], &Default::default())?;
        reporter.report(Event::Read { account: &reader.account, is_routine: false });
        if let Some(who) = changes.iter().find_map(|change| change.submission.source.attended()) {
            refuse!("{who} cannot be checked; give a bot");
        }
        let is_builtin =
            |change: &&PendingBuild| matches!(change.submission.source, Source::Builtin(_));
        let programs = changes.iter().filter(|change| !is_builtin(change));
        let programs: Vec<_> = programs.map(|change| &change.submission.origin).collect();
        let is_class = programs.len() > 1;
        if !are_own_work(&programs) {
            require_guarded_files(&settings)?;
        }
        let builds = scratch_folder()?;
        let origins = changes.iter().map(|change| &change.submission.origin);
        let staff_files = class.overlay.iter().cloned().collect();
        let setup = Setup::new(settings.clone(), builds.path(), origins, staff_files, reporter)?;
        let jobs = fitting_jobs(self.jobs, &settings, reporter)?.min(changes.len());
        let jobs = jobs_for_channel(&setup, jobs, reporter)?;
        let cores = Cores::claim(jobs, settings.isolation.cores_per_game);

        reporter.note(&format!("Checking {}.", count(changes.len(), "entrant")));
        let checked = in_parallel(changes, jobs, |job, PendingBuild { submission, .. }| {
            let context = setup.build_context(&class);
            let submission = Submission { alias: None, ..submission };
            let candidate = Candidate {
                submission,
                revision: 0,
                opening: &[],
                ready_by: None,
                finds_own_pace: false,
            };
            let Admitted { mut entrant, failure, .. } = admit(&setup, context, candidate)?;
            // Every game of a check is watched, so that its findings can name any path.
            let launch = &mut entrant.contestant.launch;
            launch.set_habits(launch.habits().map(|one| Habits { needs_watching: true, ..one }));
            let try_games = |entrant: &Entrant| {
                let launcher = setup.launcher(cores.of_slot(job), Purpose::Ordinary);
                check_entrant(entrant, &setup, context, launcher)
            };
            let checkup = match (failure, try_games(&entrant)) {
                (Some(cause), _) | (_, Err(cause)) if !is_class => return Err(cause),
                (_, Ok(checkup)) => checkup,
                (_, Err(cause)) => {
                    interrupt::check()?;
                    entrant.wait_for_staff(Problem::Host(format!("{cause:#}")).to_string());
                    try_games(&entrant)?
                }
            };
            reporter.report(Event::Checked { checkup: &checkup, limits: &limits });
            Ok((entrant, checkup))
        })?;
        let (entrants, checkups): (Vec<_>, _) = checked.into_iter().unzip();
        reporter.report(Event::Entered { entrants: &entrants, fresh: &[] });
        Ok(checkups)
    }
}
