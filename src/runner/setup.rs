//! How entrants are built and bots are launched. `play`, `check` and `tournament` share this, so
//! that a bot meets the same conditions in each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use anyhow::{Result, ensure};

use super::event::{Event, Reporter};
use super::settings::GameSettings;
use crate::entrants::build::{BuildContext, log_excerpt};
use crate::games::custom::Runtime;
use crate::games::{self, Package};
use crate::model::{ClassSettings, Contestant, Entrant, GameSpec, Given, Origin, Tournament};
use crate::process::{
    ABILITIES, ClosedPlaces, Grants, Mechanisms, Places, host_name, lift_inherited_limits,
};
use crate::referee::{Conditions, Launcher, Purpose};
use crate::store::Ledger;
use crate::support::{printable_lines, refuse};

const NO_SANDBOX: &str =
    "note: this machine has no sandbox, so bots run like any other program that you start";

#[derive(Clone)]
pub struct Setup {
    pub settings: GameSettings,
    /// The results folder, or a scratch folder that stands in for it.
    pub root: PathBuf,
    pub mechanisms: Mechanisms,
    /// What a sandbox lets a program use. `None` without isolation.
    pub grants: Option<Arc<Grants>>,
    pub runtime: Arc<Runtime>,
    places: Arc<Places>,
    addresses: Arc<[String]>,
    _closed: Option<Arc<ClosedPlaces>>,
}

/// Whether these submissions are taken for the user's own. One always is. On a system that never has
/// a sandbox, such as a student's Mac, so are two that were named one by one, as `play` takes them.
/// A Linux that lacks one may be the staff's server, so there two are still refused.
pub fn are_own_work(origins: &[&Origin]) -> bool {
    match origins {
        [] | [_] => true,
        [one, other] => !ABILITIES.isolates && one.argument != other.argument,
        _ => false,
    }
}

/// Whether the tournament runs work that is not the user's own, once the students who are `joining`
/// are in it. A ladder always does, because teams can join it while nobody watches. So does an
/// autograder of two, since only the staff grade more than one submission.
pub fn runs_others_work(tournament: &Tournament, joining: &[&Origin]) -> bool {
    let entered = tournament.students().map(|at| &tournament.entrants[at].origin);
    let students: Vec<_> = entered.chain(joining.iter().copied()).collect();
    let policy = tournament.policy();
    policy.is_unattended || !are_own_work(&students) || !policy.students_meet && students.len() > 1
}

/// Refuses to run other people's work, or to give a service a result, where a submission could read
/// the staff's files and write its own grade. The user can accept that with `--no-isolate`.
pub fn require_guarded_files(settings: &GameSettings) -> Result<()> {
    if settings.isolation.isolate && !Mechanisms::available()?.guard_files() {
        let as_root = if ABILITIES.isolates { " run as root," } else { "" };
        refuse!(
            "nothing on this machine can keep a submission from reading the course's files or writing its own grade; use a Linux that has user namespaces or Landlock,{as_root} or accept that with --no-isolate, which is safe if the bots are all your own (see docs/isolation.md)"
        );
    }
    Ok(())
}

impl Setup {
    /// Finds the isolation that this machine offers. `origins` are those of all the entrants, and
    /// `staff_files` are the course's other files that the command has named.
    pub fn new<'a>(
        settings: GameSettings,
        root: &Path,
        origins: impl Iterator<Item = &'a Origin> + Clone,
        mut staff_files: Vec<PathBuf>,
        reporter: &dyn Reporter,
    ) -> Result<Setup> {
        lift_inherited_limits();
        let runtime = settings.game.prepare_runtime(&|note| reporter.note(note))?;
        settings.game.require_runnable()?;
        let (root, package) = (root.canonicalize()?, settings.game.package());
        staff_files.extend(package.and_then(|package| package.folder.clone()));
        staff_files.push(root.clone());
        let places = Arc::new(places_of(origins.clone(), staff_files));
        let (mut mechanisms, mut grants, mut closed) = (Mechanisms::NONE, None, None);
        if settings.isolation.isolate {
            mechanisms = Mechanisms::available()?;
            let promises = mechanisms.not_enforced();
            if !ABILITIES.isolates {
                // Nothing is amiss with such a machine, and its user can mend nothing.
                static SAID: Once = Once::new();
                SAID.call_once(|| reporter.note(NO_SANDBOX));
            } else if !promises.is_empty() {
                reporter.report(Event::NotEnforced(&promises));
            }
        }
        if mechanisms.any() {
            require_present(&settings.given)?;
            let granted = grants.insert(Arc::new(Grants::new(
                &settings.given,
                &runtime.python.command,
                Arc::clone(&places),
            )));
            if mechanisms.other_user {
                reporter.note(
                    "note: submissions run as other users here, which closes the course's files and your home to them, but not the rest of the machine",
                );
                let shared = package.and_then(Package::shared);
                closed = Some(
                    ClosedPlaces::close(granted, &root.join("entrants"), shared.as_slice())?.into(),
                );
            }
        }
        let addresses = origins.map(|origin| origin.place.clone()).collect();
        Ok(Setup {
            settings,
            root,
            mechanisms,
            grants,
            runtime,
            places,
            addresses,
            _closed: closed,
        })
    }

    /// Sets up for a results folder that has been planned already.
    pub fn of_tournament(ledger: &Ledger, reporter: &dyn Reporter) -> Result<Setup> {
        let (tournament, root) = (ledger.tournament(), &ledger.folder().path);
        let settings = GameSettings::stored(tournament, root)?;
        if runs_others_work(tournament, &[]) {
            require_guarded_files(&settings)?;
        }
        let staff_files = tournament.game_source.iter().cloned().collect();
        Setup::new(settings, root, tournament.origins(), staff_files, reporter)
    }

    pub fn build_context<'a>(&'a self, class: &'a ClassSettings) -> BuildContext<'a> {
        BuildContext {
            root: &self.root,
            game: &*self.settings.game,
            rules: &self.settings.rules,
            runtime: &self.runtime,
            mechanisms: self.mechanisms,
            grants: self.grants.as_deref(),
            places: &self.places,
            addresses: &self.addresses,
            class,
        }
    }

    /// Gives the warnings of a build in a scratch folder, and its log if it failed. The log goes with
    /// that folder, so this is the only chance to read it.
    pub fn report_build(&self, entrant: &Entrant, reporter: &dyn Reporter) {
        for warning in &entrant.warnings {
            reporter.warn(&format!("{}: {warning}", entrant.name()));
        }
        if entrant.problem().is_some() {
            for line in printable_lines(&log_excerpt(&self.root, entrant)).lines() {
                reporter.note(line);
            }
        }
    }

    /// If `cores` is empty, bots may run on any core.
    pub fn launcher(&self, cores: Vec<usize>, purpose: Purpose) -> Launcher {
        let isolation = self.settings.isolation;
        let counts = !matches!(purpose, Purpose::StartOnly | Purpose::Rehearsal);
        let conditions = Conditions {
            mechanisms: self.mechanisms,
            freeze: !isolation.ponder,
            cores,
            grants: self.grants.clone(),
            root: self.root.clone(),
            keep_files: isolation.keep_files && counts,
        };
        Launcher::new(conditions, purpose)
    }

    /// Describes a game that is outside any schedule.
    pub fn game_spec(
        &self,
        id: String,
        players: [Contestant; 2],
        opening: Vec<String>,
    ) -> GameSpec {
        let GameSettings { ref rules, limits, seed, .. } = self.settings;
        GameSpec {
            id,
            rules: rules.clone(),
            limits,
            seed,
            opening,
            players,
            limits_a_persons_move: false,
            unpaced_seat: None,
        }
    }
}

fn places_of<'a>(
    origins: impl Iterator<Item = &'a Origin> + Clone,
    staff_files: Vec<PathBuf>,
) -> Places {
    let of_entrants = origins.clone().flat_map(|origin| origin.private_paths.clone());
    let working = origins.clone().map(|origin| origin.typed_in.clone());
    let is_submission = |place: &&String| !games::is_builtin(place) && *place != "Human";
    let submissions: BTreeSet<_> =
        origins.map(|origin| &origin.place).filter(is_submission).collect();
    Places::new(
        of_entrants.collect(),
        staff_files.into_iter().filter(|path| path.is_absolute()).collect(),
        working.filter(|folder| folder.is_absolute()).collect(),
        submissions.len(),
    )
}

/// Fails if this host lacks a path or a variable that submissions are given, since a bot could lose
/// a game for want of it.
fn require_present(given: &Given) -> Result<()> {
    let host = host_name();
    for path in &given.share {
        ensure!(
            path.exists(),
            "{host} has no {}, which submissions are given; put it back, or name its new place with --share",
            path.display()
        );
    }
    for name in &given.pass_env {
        ensure!(
            std::env::var(name).is_ok(),
            "the variable {name}, which submissions are given, is not set on {host}; set it"
        );
    }
    Ok(())
}
