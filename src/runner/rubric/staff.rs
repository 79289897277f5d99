//! Finds the bots that a rubric names: on disk for an autograder, or among a tournament's entrants.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::file::RubricFile;
use super::objective::StaffBot;
use crate::entrants::read::PlayerReader;
use crate::entrants::{Source, Submission};
use crate::model::rubric::{Goal, Objective, Rubric};
use crate::runner::event::{Event, Reporter};
use crate::runner::refusal::Refusal;
use crate::store::Ledger;
use crate::support::error::BadInput;
use crate::support::files::resolved;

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
        let (folder, mut bots, mut names) = (resolved(&self.folder())?, Vec::new(), HashMap::new());
        for StaffBot { name, player, line, optional } in &self.staff {
            let mut bot = match players.read_one(player, &folder) {
                Ok(bot) => bot,
                Err(cause) if !cause.is::<BadInput>() => return Err(cause),
                // A slip in a built-in's name would drop its objective everywhere.
                Err(_) if *optional && !is_misspelt_builtin(player, players) => continue,
                Err(cause) => bail!(self.error(*line, cause)),
            };
            // A built-in keeps its usual spelling.
            if !matches!(bot.source, Source::Builtin(_)) || name != player {
                bot.name = name.clone();
            }
            bot.name_is_given = true;
            (bot.origin.argument, bot.origin.typed_in) =
                (format!("{name}={player}"), folder.clone());
            bot.origin
                .private_paths
                .extend(self.path.canonicalize().ok().filter(|path| path.is_file()));
            names.insert(name, bot.name.clone());
            bots.push(bot);
        }
        let rubric = self.with_names(&names, reporter);
        ensure!(!rubric.objectives.is_empty(), Refusal::NoObjectiveLeft);
        Ok((bots, rubric))
    }

    /// The rubric with each opponent under the name that it has in this tournament.
    pub fn for_tournament(&self, ledger: &Ledger, reporter: &dyn Reporter) -> Result<Rubric> {
        let mut names = HashMap::new();
        for StaffBot { name, player, line, optional } in &self.staff {
            let builtin = ledger.game.builtins().canonical(player).unwrap_or_default();
            let is_rival = self.objectives.iter().any(|one| one.goal.rival() == Some(name));
            match ledger.tournament.benchmark(&builtin, name) {
                Some(entrant) => _ = names.insert(name, entrant.name().to_owned()),
                None if *optional || !is_rival => {}
                None => bail!(Refusal::OpponentNotEntered {
                    place: format!("{} line {line}", self.path.display()),
                    name: name.clone(),
                    results: ledger.folder.shown.clone(),
                }),
            }
        }
        Ok(self.with_names(&names, reporter))
    }

    /// `names` has the entrant's name for each opponent that was found.
    fn with_names(&self, names: &HashMap<&String, String>, reporter: &dyn Reporter) -> Rubric {
        let missing =
            self.staff.iter().filter(|bot| bot.optional && !names.contains_key(&bot.name));
        missing.for_each(|bot| reporter.report(Event::OpponentLeftOut(&bot.name)));
        let renamed = |objective: &Objective| {
            let mut objective = objective.clone();
            match &mut objective.goal {
                Goal::Score { opponent, .. } | Goal::Once { opponent, .. } => {
                    *opponent = names.get(opponent)?.clone()
                }
                Goal::Finishes { opponent, .. } => {
                    *opponent = names.get(opponent).cloned().unwrap_or_default()
                }
                Goal::Rank { .. } | Goal::Command(_) => {}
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
