//! Plays the network's training games in batches and saves each, so that a stopped run goes on.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use bots::othello::board::Board;
use rayon::prelude::*;

use crate::self_play::Example;

/// This many games take about a minute on one core, which is the most that a stopped run loses.
const BATCH: usize = 20_000;

/// An example is saved as the two sides' discs and then its label.
const EXAMPLE_BYTES: usize = 20;

/// Adds the examples of the numbered `games` to `examples`, playing those that `folder` lacks.
///
/// A saved batch is used only if it starts with what `play` gives now for its first game. So games
/// of another seed, another player or other code are played again, and never mixed in.
pub fn add_examples(
    examples: &mut Vec<Example>,
    folder: &Path,
    games: Range<usize>,
    play: impl Fn(usize) -> Vec<Example> + Sync,
) -> Result<()> {
    let unwritable =
        || format!("cannot write in {}; choose another --saved-games", folder.display());
    fs::create_dir_all(folder).with_context(unwritable)?;
    for first in games.clone().step_by(BATCH) {
        let batch = first..games.end.min(first + BATCH);
        let path = folder.join(format!("games-{}-{}", batch.start, batch.end));
        let mut bytes = fs::read(&path).unwrap_or_default();
        if !bytes.starts_with(&to_bytes(&play(first))) {
            bytes = batch.into_par_iter().flat_map_iter(|game| to_bytes(&play(game))).collect();
            crate::output::replace(&path, &bytes).with_context(unwritable)?;
        }
        examples.extend(bytes.as_chunks().0.iter().map(from_bytes));
    }
    Ok(())
}

fn to_bytes(examples: &[Example]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(examples.len() * EXAMPLE_BYTES);
    for Example { board, label } in examples {
        bytes.extend(board.mover.to_le_bytes());
        bytes.extend(board.opponent.to_le_bytes());
        bytes.extend(label.to_le_bytes());
    }
    bytes
}

fn from_bytes(bytes: &[u8; EXAMPLE_BYTES]) -> Example {
    let (discs, label) = (bytes.as_chunks().0, bytes.as_chunks().0[4]);
    let [mover, opponent] = [discs[0], discs[1]].map(u64::from_le_bytes);
    Example { board: Board { mover, opponent }, label: f32::from_le_bytes(label) }
}
