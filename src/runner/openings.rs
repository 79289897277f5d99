//! Reads forced openings: typed moves, a file, or the game's built-in list.

use std::path::Path;

use anyhow::Result;
use bots::Random;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::games::AnyGame;
use crate::model::Rules;
use crate::support::{Refusal, content_lines, quote, read_text, refusal, refuse};

const MAX_OPENINGS: usize = 100_000;

pub enum OpeningChoice {
    /// The same moves for every game.
    Moves(String),
    /// The game's built-in list, shuffled by the seed.
    Balanced,
    File(String),
}

impl OpeningChoice {
    /// Gives each opening as its moves, separated by spaces.
    pub fn read(&self, game: &dyn AnyGame, rules: &Rules, seed: u64) -> Result<Vec<String>> {
        let read_moves = |line: &str| game.read_moves(rules, line);
        match self {
            OpeningChoice::Moves(typed) => {
                let line = typed_opening(game, rules, typed)?.join(" ");
                Ok(if line.is_empty() { Vec::new() } else { vec![line] })
            }
            OpeningChoice::Balanced => {
                let Some(listed) = game.builtins().balanced_openings() else {
                    refuse!("{} has no built-in openings; give --openings a file", game.info().name)
                };
                let mut openings = read_openings("balanced", listed, read_moves)?;
                openings.shuffle(&mut Random::seed_from_u64(seed));
                Ok(openings)
            }
            OpeningChoice::File(file) => {
                read_openings(file, &read_text(Path::new(file))?, read_moves)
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

fn read_openings(
    file: &str,
    text: &str,
    read_moves: impl Fn(&str) -> Result<Vec<String>>,
) -> Result<Vec<String>> {
    let mut openings = Vec::new();
    for (nth, (number, line)) in content_lines(text).enumerate() {
        let moves = read_moves(line.split('#').next().unwrap_or(line));
        // A first line that holds no moves is a title, unless a digit suggests a mistyped opening.
        let has_moves = moves.as_ref().is_ok_and(|moves| !moves.is_empty());
        if nth == 0 && !has_moves && !line.contains(|c: char| c.is_ascii_digit()) {
            continue;
        } else if openings.len() == MAX_OPENINGS {
            refuse!(
                "{file} line {number}: there are more than {MAX_OPENINGS} openings, which is the limit; keep fewer"
            );
        }
        openings.push(moves.map_err(|cause| refusal!("{file} line {number}: {cause}"))?.join(" "));
    }
    if openings.is_empty() {
        refuse!("{file} holds no opening; write the moves of one on each line");
    }
    Ok(openings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_opening_without_digits_is_not_taken_for_a_title() {
        let read_moves = |line: &str| match line {
            "left" | "right" => Ok(vec![line.into()]),
            _ => refuse!("no such move"),
        };
        for text in ["left\nright", "Openings\nleft\nright"] {
            assert_eq!(read_openings("file", text, read_moves).unwrap(), ["left", "right"]);
        }
    }
}
