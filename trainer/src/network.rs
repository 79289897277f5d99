//! Trains the network in rounds. The pattern weights play the first round's games, and each later
//! round's are played by the network that was fitted to all the games before it.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use bots::othello::eval::network::NeuralNetwork;
use bots::othello::eval::{Evaluation, Learnt};
use bots::othello::simd::on_best_cpu;

use crate::network_model::fit;
use crate::reproducible::stream;
use crate::saved_games::add_examples;
use crate::self_play::{self, Example};

pub const ROUNDS: usize = 4;
const DEPTH: u32 = 4;
const PASSES: usize = 3;

pub struct NetworkTrainer<'a> {
    seed: u64,
    games_per_round: usize,
    saved_games: &'a Path,
    examples: Vec<Example>,
    rounds_done: usize,
    latest: Option<NeuralNetwork>,
}

impl NetworkTrainer<'_> {
    pub fn new(seed: u64, games_per_round: usize, saved_games: &Path) -> NetworkTrainer<'_> {
        let examples = Vec::new();
        NetworkTrainer {
            seed,
            games_per_round,
            saved_games,
            examples,
            rounds_done: 0,
            latest: None,
        }
    }

    /// Plays one more round, and gives the bytes of a network that is fitted to every game so far.
    pub fn next_round(&mut self) -> Result<Vec<u8>> {
        let first = self.rounds_done * self.games_per_round;
        let games = first..first + self.games_per_round;
        match self.latest.take() {
            Some(network) => self.play(&network, games)?,
            None => self.play(Evaluation::trained(), games)?,
        }
        let mut random = stream(self.seed, usize::MAX - self.rounds_done);
        let bytes = on_best_cpu!(|cpu| fit(cpu, &mut self.examples, PASSES, &mut random));
        self.latest = Some(NeuralNetwork::from_bytes(&bytes));
        self.rounds_done += 1;
        Ok(bytes)
    }

    fn play(&mut self, player: &impl Learnt, games: Range<usize>) -> Result<()> {
        // With the same seed, these games would repeat the openings that the weights were fitted to.
        let seed = self.seed.wrapping_add(1);
        add_examples(&mut self.examples, self.saved_games, games, |game| {
            on_best_cpu!(|cpu| self_play::examples(cpu, player, DEPTH, &mut stream(seed, game)))
        })
    }
}
