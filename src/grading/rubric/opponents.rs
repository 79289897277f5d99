//! The opponents that a rubric's objectives name, each listed once.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::entrants::read::split_name;
use crate::games;
use crate::model::{Goal, Objective};
use crate::support::files::file_name;
use crate::support::{Refusal, quote, refuse};

const USUAL_OPPONENT: &str = "SimplePlayer";

/// An opponent as a rubric names it.
#[derive(Clone, Serialize, Deserialize)]
pub struct StaffBot {
    pub name: String,
    /// The player, written as it would be on the command line.
    pub player: String,
    pub line: usize,
    /// Whether a missing opponent only drops its objectives, and is not refused.
    pub optional: bool,
}

/// Adds the opponent that is `typed` on this line to `staff` if it is new, and gives its name.
pub fn add(
    staff: &mut Vec<StaffBot>,
    typed: &str,
    line: usize,
    optional: bool,
) -> Result<String, Refusal> {
    let (name, player) = match split_name(typed) {
        Some((name, player)) => (name.trim().into(), player.trim()),
        None if games::is_builtin(typed) => (typed.into(), typed),
        None => (file_name(Path::new(typed)), typed),
    };
    match staff.iter_mut().find(|known| known.name.eq_ignore_ascii_case(&name)) {
        Some(known) if known.player.eq_ignore_ascii_case(player) || typed == known.name => {
            known.optional &= optional;
            Ok(known.name.clone())
        }
        None if !name.is_empty() => {
            staff.push(StaffBot { name: name.clone(), player: player.into(), line, optional });
            Ok(name)
        }
        _ => refuse!(
            "this opponent needs a name of its own, not {}; write NAME=PLAYER",
            quote(&name)
        ),
    }
}

/// Chooses an opponent for each `finishes` objective that names none. It takes the first opponent
/// that is not optional, so that no more games are needed. It never takes the opponent of a more
/// hidden objective, because that would reveal those games.
pub fn fill_in_missing(objectives: &mut [Objective], staff: &mut Vec<StaffBot>) {
    // A results folder needs one opponent that is sure to be there.
    let mut needs_usual = staff.iter().all(|bot| bot.optional);
    for at in 0..objectives.len() {
        let is_as_open = |bot: &&StaffBot| {
            let against = objectives
                .iter()
                .filter(|one| one.goal.games().is_some_and(|(name, _)| *name == bot.name));
            against.map(Objective::visibility).any(|shown| shown <= objectives[at].visibility())
        };
        let shared = staff.iter().filter(|bot| !bot.optional).find(is_as_open);
        if let Goal::Finishes { opponent, .. } = &mut objectives[at].goal
            && opponent.is_empty()
        {
            needs_usual |= shared.is_none();
            *opponent = shared.map_or(USUAL_OPPONENT, |bot| &bot.name).into();
        }
    }
    if needs_usual && !staff.iter().any(|bot| bot.name == USUAL_OPPONENT && !bot.optional) {
        staff.retain(|bot| bot.name != USUAL_OPPONENT);
        let (name, player) = (USUAL_OPPONENT.into(), USUAL_OPPONENT.into());
        staff.push(StaffBot { name, player, line: 1, optional: false });
    }
}
