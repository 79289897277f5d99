//! Finds on disk the bots that a rubric names, for an autograder to build.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::file::RubricFile;
use super::opponents::StaffBot;
use crate::entrants::read::PlayerReader;
use crate::entrants::{Source, Submission};
use crate::model::{Goal, Objective, Rubric};
use crate::runner::Reporter;
use crate::support::files::resolved;
use crate::support::{Refusal, quote, refusal};

fn is_misspelt_builtin(player: &str, players: &PlayerReader) -> bool {
    let is_near =
        |name: &&str| strsim::osa_distance(name, player) == 1 && !player.starts_with(name);
    players.game.builtins().names().iter().any(is_near)
}

impl RubricFile {
    /// The bots to build and enter, and the rubric without the optional ones that are not there.
    pub fn staff_bots(
        &self,
        players: &PlayerReader,
        reporter: &dyn Reporter,
    ) -> Result<(Vec<Submission>, Rubric)> {
        let folder = resolved(&self.folder())?;
        let (mut bots, mut names) = (Vec::new(), HashMap::new());
        for StaffBot { name, player, line, optional } in &self.staff {
            let mut bot = match players.read_one(player, &folder) {
                Ok(bot) => bot,
                Err(cause) if !cause.is::<Refusal>() => return Err(cause),
                // A misspelt built-in can never be found, so it is refused even if it is optional.
                Err(_) if *optional && !is_misspelt_builtin(player, players) => {
                    reporter.note(&left_out_note(name));
                    continue;
                }
                Err(cause) => bail!(self.error(*line, cause)),
            };
            // A built-in keeps its usual spelling.
            if !matches!(bot.source, Source::Builtin(_)) || name != player {
                bot.name = name.clone();
            }
            bot.name_is_given = true;
            bot.origin.argument = format!("{name}={player}");
            bot.origin.typed_in = folder.clone();
            let rubric_file = self.path.canonicalize().ok().filter(|path| path.is_file());
            bot.origin.private_paths.extend(rubric_file);
            names.insert(name, bot.name.clone());
            bots.push(bot);
        }
        let rubric = self.with_names(&names);
        if rubric.objectives.is_empty() {
            return Err(no_objective_left().into());
        }
        Ok((bots, rubric))
    }

    /// The rubric without the objectives whose opponents were not found. `names` has the entrant's
    /// name for each opponent that was.
    pub fn with_names(&self, names: &HashMap<&String, String>) -> Rubric {
        let renamed = |objective: &Objective| {
            let mut objective = objective.clone();
            match &mut objective.goal {
                Goal::Score { opponent, .. } | Goal::Once { opponent, .. } => {
                    *opponent = names.get(opponent)?.clone()
                }
                Goal::Finishes { opponent, .. } => {
                    let any = || self.staff.iter().find_map(|bot| names.get(&bot.name));
                    *opponent = names.get(opponent).or_else(any).cloned().unwrap_or_default()
                }
                Goal::Rank { .. } | Goal::Command(_) | Goal::Manual => {}
            }
            Some(objective)
        };
        Rubric {
            objectives: self.objectives.iter().filter_map(renamed).collect(),
            staff: self.staff.iter().filter_map(|bot| names.get(&bot.name).cloned()).collect(),
            late: self.late,
        }
    }
}

pub fn no_objective_left() -> Refusal {
    refusal!(
        "none of the rubric's opponents is there, so it has nothing to give points for; check their names, and enter them"
    )
}

pub fn left_out_note(opponent: &str) -> String {
    format!("note: {} is not there, so its optional objective is left out", quote(opponent))
}
