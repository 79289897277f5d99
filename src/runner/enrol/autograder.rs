//! The contest of `testgame autograde`, whose bots and matches come from a rubric that can change.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::class_settings;
use super::contest::{Contest, Run};
use super::enrolment::{Enrolment, still_playing};
use super::renewal::{self, Built};
use crate::entrants::Submission;
use crate::entrants::read::{EntrantReader, keep_moves, no_longer_listed, recognise};
use crate::model::{ClassSettings, Entrant, Policy, Rubric, Settings, Tournament};
use crate::runner::event::Reporter;
use crate::runner::settings::{GameSettings, other_settings};
use crate::store::Folder;
use crate::support::{quote, refuse};

/// The rubric that an autograder is to play by. `grading/` reads it from a file or from the folder.
pub trait RubricChoice {
    /// Gives the staff's bots, and the rubric with their names in it. `overlay` is the class's.
    fn resolve(
        &self,
        games: &GameSettings,
        overlay: Option<&Path>,
        stored: Option<&Tournament>,
        reporter: &dyn Reporter,
    ) -> Result<(Vec<Submission>, Rubric)>;

    /// Copies the rubric's test files into the results folder, and gives the places they came from.
    fn keep_test_files(&self, _results: &Path) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    /// Whether the rubric gives this setting a value that no earlier rubric gave the folder.
    fn newly_sets(&self, _key: &str) -> bool {
        false
    }
}

pub struct Autograder(pub Box<dyn RubricChoice>);

impl Contest for Autograder {
    fn policy(&self) -> Policy {
        Policy::AUTOGRADER
    }

    /// A new deadline or command that comes with no more than half of the folder's teams is for
    /// those alone. Stored for the class, it would change every other team's grade at the next run.
    /// What the rubric sets is always for the whole class, and so is an overlay.
    fn settings_for_a_few(&self, run: Run) -> Result<ClassSettings> {
        let (Some(stored), [_, ..]) = (run.stored, run.arguments) else {
            return Ok(ClassSettings::default());
        };
        let usual = stored.class.clone().unwrap_or_default();
        let new = class_settings::exception(run.class, &usual, run.out);
        let is_typed = |key| !self.0.newly_sets(key);
        let own = ClassSettings {
            build: new.build.filter(|_| is_typed("build")),
            run: new.run.filter(|_| is_typed("run")),
            deadline: new.deadline.filter(|_| is_typed("deadline")),
            grace: new.grace.filter(|_| is_typed("grace")),
            ..ClassSettings::default()
        };
        if own == ClassSettings::default() {
            return Ok(own);
        }
        let class = class_settings::for_reading(run.arguments, run.class, run.stored);
        let mut reader = EntrantReader::new(run.games.player_reader(None), &class);
        let known = recognise(&stored.entrants, &reader.read_all(run.arguments)?);
        let are_few = 2 * known.iter().flatten().count() <= stored.students().count();
        Ok(if are_few { own } else { ClassSettings::default() })
    }

    fn enrol(
        &self,
        run: Run,
        own: &ClassSettings,
        reader: &mut EntrantReader,
        reporter: &dyn Reporter,
    ) -> Result<Enrolment> {
        let Run { arguments, out, stored, games, class } = run;
        let overlay = class.overlay.as_ref().map(|overlay| out.join(overlay));
        let (mut bots, mut rubric) = self.0.resolve(games, overlay.as_deref(), stored, reporter)?;
        if rubric.late.is_some() && class.deadline.is_some() && class.grace.is_none() {
            reporter.warn(
                "commits after the deadline are left out, so [late] will not apply to them; set grace to how late one may be",
            );
        }
        let mut entrants = stored.map(|stored| stored.entrants.clone()).unwrap_or_default();
        let is_staff = |one: &Entrant| stored.is_some_and(|stored| stored.is_staff(one.name()));
        let (staff, teams): (Vec<_>, Vec<_>) = entrants.iter().cloned().partition(is_staff);
        if let Some(team) = teams.iter().find(|team| bots.iter().any(|bot| bot.name == team.name()))
        {
            refuse!(
                "the rubric's opponent {} has the name of a team in this folder; give it another, as NAME=PLAYER",
                quote(team.name())
            );
        }
        // A bot that the rubric no longer names is still the staff's, and gets no grade.
        for bot in &staff {
            if !rubric.staff.iter().any(|name| name == bot.name()) {
                rubric.staff.push(bot.name().into());
            }
            if !bots.iter().any(|read| read.name == bot.name()) {
                bots.extend(read_again(bot, games));
            }
        }
        let students = match arguments {
            [] => reader.read_sources_of(&teams)?,
            typed => reader.read_all(typed)?,
        };
        // A run may grade only a few teams, so a team is unlisted only if it has left its class.
        let unlisted = still_playing(no_longer_listed(&entrants, &students), out)?;
        let unlisted = unlisted.iter().map(|&at| entrants[at].team().into()).collect();
        for mut student in keep_moves(&mut entrants, students, &[], &mut reader.account) {
            student.alias = None;
            student.origin.own_settings = Some(own.clone());
            bots.push(student);
        }
        Ok(Enrolment { unlisted, rubric: Some(rubric), ..Enrolment::renew(bots, entrants, out)? })
    }

    /// Changed settings replay every game. That happens by building the staff's bots again, since
    /// each game has one of them, so it is refused if one of those bots can no longer be read.
    fn needs_replay(
        &self,
        stored: &Tournament,
        chosen: &Settings,
        enrolment: &Enrolment,
    ) -> Result<bool> {
        let old = &stored.settings;
        // A longer match adds games and their openings, and leaves the earlier ones as they were.
        let only_adds_openings = chosen.openings.starts_with(&old.openings)
            && old.games_per_pair as usize <= 2 * old.openings.len();
        let openings = if only_adds_openings { &chosen.openings } else { &old.openings }.clone();
        if *chosen == (Settings { games_per_pair: chosen.games_per_pair, openings, ..old.clone() })
        {
            return Ok(false);
        }
        let is_read = |at: usize| enrolment.read_again.iter().any(|one| one.replaces == Some(at));
        let mut staff =
            (0..stored.entrants.len()).filter(|&at| stored.is_staff(stored.entrants[at].name()));
        let is_same_game = (&old.game, &old.course, old.isolation)
            == (&chosen.game, &chosen.course, chosen.isolation);
        if is_same_game && staff.all(is_read) {
            Ok(true)
        } else {
            Err(other_settings(old, chosen).into())
        }
    }

    fn keep_staff_files(&self, results: &Path) -> Result<Vec<PathBuf>> {
        self.0.keep_test_files(results)
    }

    fn enter(
        &self,
        tournament: &mut Tournament,
        mut built: Vec<Built>,
        replays: bool,
        _: &Folder,
        _: &dyn Reporter,
    ) -> Result<Vec<usize>> {
        if !replays {
            built.retain(|(new, replaces)| {
                !replaces
                    .is_some_and(|at| renewal::keeps_its_games(&mut tournament.entrants[at], new))
            });
        }
        Ok(renewal::enter(tournament, built))
    }
}

/// Reads a staff bot from where it was entered. If it has gone this gives `None`, and its built
/// copy plays on.
fn read_again(bot: &Entrant, games: &GameSettings) -> Option<Submission> {
    let old = &bot.origin;
    let mut new = games.player_reader(None).read_named(&old.argument, &old.typed_in).ok()?;
    (new.name, new.name_is_given) = (bot.name().into(), true);
    (new.origin.argument, new.origin.typed_in) = (old.argument.clone(), old.typed_in.clone());
    new.origin.private_paths = old.private_paths.clone();
    Some(new)
}
