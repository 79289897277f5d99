//! Reads forced openings: typed moves, a file, or the game's built-in list.

use std::path::Path;

use anyhow::Result;
use bots::Random;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::games::AnyGame;
use crate::model::settings::Rules;
use crate::support::input::{content_lines, read_text};
use crate::support::refusal::{Refusal, refusal, refuse};
use crate::support::text::quote;

const MAX_OPENINGS: usize = 100_000;

pub enum OpeningChoice {
    /// The same moves for every game.
    Moves(String),
    /// The game's built-in list, shuffled by the seed.
    Balanced,
    File(String),
}

impl OpeningChoice {
    /// Each opening as moves between spaces.
    pub fn read(&self, game: &dyn AnyGame, rules: &Rules, seed: u64) -> Result<Vec<String>> {
        match self {
            OpeningChoice::Moves(typed) => {
                let line = typed_opening(game, rules, typed)?.join(" ");
                Ok(Vec::from_iter((!line.is_empty()).then_some(line)))
            }
            OpeningChoice::Balanced => {
                let Some(listed) = game.builtins().balanced_openings() else {
                    refuse!("{} has no built-in openings; give --openings a file", game.info().name)
                };
                let mut openings = read_openings(game, rules, "balanced", listed)?;
                openings.shuffle(&mut Random::seed_from_u64(seed));
                Ok(openings)
            }
            OpeningChoice::File(file) => {
                read_openings(game, rules, file, &read_text(Path::new(file))?)
            }
        }
    }
}

pub fn typed_opening(
    game: &dyn AnyGame,
    rules: &Rules,
    typed: &str,
) -> Result<Vec<String>, Refusal> {
    let moves = game.read_moves(rules, typed);
    moves.map_err(|cause| refusal!("--opening {}: {cause}", quote(typed)))
}

fn read_openings(game: &dyn AnyGame, rules: &Rules, file: &str, text: &str) -> Result<Vec<String>> {
    let mut openings = Vec::new();
    for (nth, (number, line)) in content_lines(text).enumerate() {
        // Every game's moves have digits, so a first line with none is a title.
        if nth == 0 && !line.contains(|c: char| c.is_ascii_digit()) {
            continue;
        } else if openings.len() == MAX_OPENINGS {
            refuse!(
                "{file} line {number}: there are more than {MAX_OPENINGS} openings, which is the limit; keep fewer"
            );
        }
        let moves = game.read_moves(rules, line.split('#').next().unwrap_or(line));
        openings.push(moves.map_err(|cause| refusal!("{file} line {number}: {cause}"))?.join(" "));
    }
    if openings.is_empty() {
        refuse!("{file} holds no opening; write the moves of one on each line");
    }
    Ok(openings)
}
