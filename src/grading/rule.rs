//! The one rule that a results folder is graded by: a rubric, and the staff's amendments to it.
//!
//! The folder keeps the rule that was last chosen, so no command has to be told it again. Until one
//! is chosen, an autograder has the rubric that it was begun with, and any other folder
//! `cs2-week2`.

use std::collections::HashMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::rubric::{PlayedBy, RubricFile, StaffBot, no_objective_left};
use crate::entrants::files::digest::file_digest;
use crate::model::identifier::personal_keys;
use crate::model::{Entrant, Goal, Launch, Objective, Rubric, Tournament};
use crate::store::{Folder, Ledger};
use crate::support::files::{file_name, resolved};
use crate::support::{Refusal, quote, refuse, shell_word};

const USUAL_RUBRIC: &str = "cs2-week2";
/// What each TA's bot is worth in CS2.
pub const CS2_TA_POINTS: f64 = 0.5;

/// A results folder stores its rule as `rubric.json`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rule {
    pub rubric: Option<RubricFile>,
    /// The amendments from `--benchmark`: the name that an entrant plays under, and what it is
    /// worth as a benchmark, or `None` if it is not to be one. They outlast a change of the rubric.
    pub benchmarks: Vec<(String, Option<f64>)>,
    /// How the games were played, from the last rubric that `autograde` was given. Other commands
    /// play nothing, so their rubrics do not change this.
    pub played_by: Option<PlayedBy>,
}

/// The changes to the rule that one command asks for.
#[derive(Default)]
pub struct RuleChoices {
    pub rubric: Option<RubricFile>,
    /// As in [`Rule::benchmarks`], with the names as they were typed.
    pub benchmarks: Vec<(String, Option<f64>)>,
}

impl RuleChoices {
    pub fn is_empty(&self) -> bool {
        self.rubric.is_none() && self.benchmarks.is_empty()
    }
}

/// A rule as it applies to one folder's entrants.
#[derive(Default)]
pub struct AppliedRule {
    pub rubric: Rubric,
    /// The name of the rubric, or of its file.
    pub source: String,
    /// The optional opponents that are not among the entrants.
    pub left_out: Vec<String>,
    /// Teams of students that have an opponent's name, and are not taken for it.
    pub namesakes: Vec<String>,
    /// Entrants that are taken for opponents by their names alone, though they came with a class.
    pub doubtful: Vec<String>,
}

impl Rule {
    pub fn stored(folder: &Folder) -> Result<Rule> {
        Ok(folder.rubric()?.unwrap_or_default())
    }

    pub fn is_chosen(&self) -> bool {
        self.rubric.is_some() || !self.benchmarks.is_empty()
    }

    /// The rule with these choices applied. `only_marks` is true for a command that builds and
    /// plays nothing, and has two effects. If the rubric has an overlay that the teams were not
    /// built with, that overlay is laid over their builds for the tests. And a rubric that would
    /// have made an autograder play other games is refused.
    pub fn with(mut self, choices: RuleChoices, ledger: &Ledger, only_marks: bool) -> Result<Rule> {
        let tournament = ledger.tournament();
        if let Some(file) = choices.rubric {
            if !only_marks {
                self.played_by = Some(file.played_by());
            } else if let Some((line, what)) =
                self.played_by.as_ref().and_then(|played| played.first_change_in(&file))
            {
                refuse!(
                    "{} line {line}: the games were not played with this {}; play them with: testgame autograde --rubric {} --out {}",
                    file.path.display(),
                    quote(what),
                    shell_word(&file.path),
                    shell_word(&ledger.folder().shown)
                );
            }
            let built_with = tournament.class.as_ref().and_then(|class| class.overlay.as_ref());
            let built_with = built_with.map(|overlay| ledger.folder().path.join(overlay));
            file.require_tests_apart_from(
                built_with.as_deref(),
                &tournament.given,
                &**ledger.game(),
            )?;
            let is_another = only_marks
                && file.overlay.as_ref().map(|(_, digest)| digest.clone())
                    != built_with.and_then(|overlay| file_digest(&overlay).ok());
            self.rubric = Some(file.stamped(&tournament.given.share, is_another));
        }
        for (typed, points) in choices.benchmarks {
            let name = tournament.entrants[tournament.find(&typed)?].name();
            let is_a_team = !tournament.policy().students_meet && !tournament.is_staff(name);
            if is_a_team {
                refuse!(
                    "an autograder's teams do not meet, so {} cannot be a benchmark; add an opponent to the rubric, and give that to `testgame autograde`",
                    quote(name)
                );
            }
            self.benchmarks.retain(|(known, _)| known != name);
            self.benchmarks.push((name.into(), points));
        }
        Ok(self)
    }

    /// Stores the rule in the folder, with the files of its tests if its rubric is a new one.
    pub fn keep(&self, folder: &Folder, has_new_rubric: bool) -> Result<()> {
        let mut kept = self.clone();
        if let Some(file) = kept.rubric.as_mut().filter(|_| has_new_rubric) {
            file.keep_test_files(&folder.path)?;
            if !file.is_built_in() {
                file.path = resolved(&file.path).unwrap_or(file.path.clone());
            }
        }
        folder.write_rubric(&kept)
    }

    /// The stored rubric, if its file now says something else or its tests have been edited.
    pub fn edited(&self, tournament: &Tournament) -> Option<&RubricFile> {
        let stored = self.rubric.as_ref().filter(|stored| !stored.is_built_in())?;
        let now = RubricFile::read(stored.path.to_str()?).ok()?;
        let commands = || stored.objectives.iter().filter_map(|one| one.goal.command());
        let now = now.stamped(&tournament.given.share, commands().any(|one| one.overlay.is_some()));
        let is_same = (&now.objectives, now.late, &now.overlay)
            == (&stored.objectives, stored.late, &stored.overlay);
        let plays_otherwise =
            self.played_by.as_ref().is_some_and(|played| played.first_change_in(&now).is_some());
        (!is_same || plays_otherwise).then_some(stored)
    }

    pub fn applied_to(&self, ledger: &Ledger) -> Result<AppliedRule> {
        let tournament = ledger.tournament();
        let mut applied = match (&self.rubric, &tournament.rubric) {
            (Some(file), _) => self.find_opponents(file, ledger)?,
            (None, Some(own)) => AppliedRule { rubric: own.clone(), ..AppliedRule::default() },
            (None, None) => self.find_opponents(&RubricFile::read(USUAL_RUBRIC)?, ledger)?,
        };
        let rubric = &mut applied.rubric;
        // A bot that an autograder's rubric no longer names is still the staff's.
        rubric.staff.extend(tournament.rubric.iter().flat_map(|own| own.staff.clone()));
        self.amend(rubric, tournament);
        rubric.staff.sort();
        rubric.staff.dedup();
        if rubric.objectives.is_empty() {
            if self.rubric.is_some() {
                return Err(no_objective_left().into());
            }
            let mut way_out = String::from("name one with --benchmark NAME=POINTS");
            if ledger.game().builtins().has("BetterPlayer") {
                let out = shell_word(&ledger.folder().shown);
                way_out +=
                    &format!(", or add one with `testgame tournament BetterPlayer --out {out}`");
            }
            return Err(anyhow::Error::new(Refusal(way_out)).context(NoBenchmark));
        }
        for Objective { goal, points, .. } in &rubric.objectives {
            let Goal::Once { opponent, .. } = goal else { continue };
            let is_withdrawn = ledger.withdrawal(tournament.find(opponent)?).is_some();
            if is_withdrawn && *points != 0.0 {
                refuse!(
                    "the benchmark {} is withdrawn; put it back with `testgame withdraw --undo`, or add --benchmark {}",
                    quote(opponent),
                    shell_word(format!("{opponent}=0"))
                );
            }
        }
        Ok(applied)
    }

    /// Applies [`Rule::benchmarks`] to a rubric whose opponents already have their entrants' names.
    pub fn amend(&self, rubric: &mut Rubric, tournament: &Tournament) {
        // In an earlier round of a ladder a benchmark may not have joined yet.
        let entered =
            self.benchmarks.iter().filter(|(name, _)| tournament.position(name).is_some());
        for (name, points) in entered {
            let is_its = |one: &Objective| matches!(&one.goal, Goal::Once { opponent, .. } if opponent == name);
            match (rubric.objectives.iter().position(is_its), *points) {
                (Some(at), Some(points)) => rubric.objectives[at].points = points,
                (Some(at), None) => _ = rubric.objectives.remove(at),
                (None, Some(points)) => {
                    let goal = Goal::Once { opponent: name.clone(), games: 2, outrank: true };
                    rubric.staff.push(name.clone());
                    let objective = Objective {
                        name: name.clone(),
                        points,
                        goal,
                        hint: None,
                        visibility: None,
                    };
                    rubric.objectives.push(objective);
                }
                (None, None) => {}
            }
        }
    }

    /// The rubric with each opponent under the name that it has in this folder.
    fn find_opponents(&self, file: &RubricFile, ledger: &Ledger) -> Result<AppliedRule> {
        let tournament = ledger.tournament();
        let mut names = HashMap::new();
        let mut applied = AppliedRule { source: file_name(&file.path), ..AppliedRule::default() };
        for StaffBot { name, player, line, optional } in &file.staff {
            let is_rival = file.objectives.iter().any(|one| one.goal.rival() == Some(name));
            let builtin = ledger.game().builtins().canonical(player).map(Launch::Builtin).ok();
            let is_builtin = |one: &&Entrant| Some(&one.contestant.launch) == builtin.as_ref();
            let found = if !tournament.policy().students_meet {
                let staff =
                    tournament.entrants.iter().filter(|one| tournament.is_staff(one.name()));
                staff.clone().find(|one| one.name() == name).or(staff.clone().find(is_builtin))
            } else {
                // The built-in comes before the name, since a student's folder may have taken that.
                let named = || tournament.named(name).map(|at| &tournament.entrants[at]);
                let is_meant = |one: &&Entrant| {
                    is_rival && self.is_opponent(one, *optional, tournament, &mut applied)
                };
                tournament.entrants.iter().find(is_builtin).or_else(|| named().filter(is_meant))
            };
            match found {
                Some(entrant) => _ = names.insert(name, entrant.name().to_owned()),
                None if !is_rival => {}
                // Few courses enter all the usual benchmarks, so a missing one is not reported.
                None if self.rubric.is_none() => {}
                None if *optional => applied.left_out.push(name.clone()),
                None => refuse!(
                    "{} line {line}: the opponent {} is not in this tournament; enter it with `testgame tournament PLAYER --out {}`, or mark it optional = true",
                    file.path.display(),
                    quote(name),
                    shell_word(&ledger.folder().shown)
                ),
            }
        }
        Ok(AppliedRule { rubric: file.with_names(&names), ..applied })
    }

    /// Whether an entrant that has the name of an opponent is that opponent. A doubtful case is
    /// noted in `applied`.
    fn is_opponent(
        &self,
        entrant: &Entrant,
        is_optional: bool,
        tournament: &Tournament,
        applied: &mut AppliedRule,
    ) -> bool {
        if let Some((_, points)) = self.benchmarks.iter().find(|(name, _)| name == entrant.name()) {
            return points.is_some() || !is_optional;
        }
        let has_students = !personal_keys(&entrant.students()).is_empty()
            || entrant.members.iter().any(|member| !member.name.is_empty());
        if has_students && is_optional {
            applied.namesakes.push(entrant.name().into());
            return false;
        }
        let origins = tournament.entrants.iter().map(|other| &other.origin);
        let listed = origins.filter(|other| other.argument == entrant.origin.argument).count();
        if has_students || listed > 1 && is_optional {
            applied.doubtful.push(entrant.name().into());
        }
        true
    }
}

/// The positions of the entrants that get a grade. A built-in player gets one only if it was handed
/// to an autograder as a submission.
pub fn students(tournament: &Tournament, rubric: &Rubric) -> Vec<usize> {
    let is_staff = |entrant: &Entrant| {
        let is_builtin = matches!(entrant.contestant.launch, Launch::Builtin(_));
        rubric.staff.iter().any(|name| name == entrant.name())
            || is_builtin && tournament.policy().students_meet
    };
    (0..tournament.entrants.len()).filter(|&at| !is_staff(&tournament.entrants[at])).collect()
}

/// A folder has no rubric, and none of its entrants is a benchmark to grade against. This is a type
/// because `bundle` goes on without grades in that case.
#[derive(Debug, thiserror::Error)]
#[error("no benchmark is in the field")]
pub struct NoBenchmark;
