//! Trains the network: first on the games of the pattern weights, and then on its own as well.

use bots::othello::eval::network::NeuralNetwork;
use bots::othello::eval::{Evaluation, Learnt};
use bots::othello::simd::on_best_cpu;
use rayon::prelude::*;

use crate::network_model::fit;
use crate::reproducible::stream;
use crate::self_play::{self, Example};

const DEPTH: u32 = 4;
const PASSES: usize = 3;

/// The network's bytes, from this many games of the weights and half as many of its own.
pub fn train(seed: u64, games: usize) -> Vec<u8> {
    let mut examples = Vec::new();
    let learn = |examples: &mut Vec<Example>, generation: usize| {
        let mut random = stream(seed, usize::MAX - generation);
        on_best_cpu!(|cpu| fit(cpu, examples, PASSES, &mut random))
    };
    // With the same seed, these games would repeat the openings that the weights were fitted to.
    let other_seed = seed.wrapping_add(1);
    examples.par_extend(played(Evaluation::trained(), other_seed, 0..games));
    let first = NeuralNetwork::from_bytes(&learn(&mut examples, 0));
    examples.par_extend(played(&first, other_seed, games..games + games / 2));
    learn(&mut examples, 1)
}

fn played(
    player: &impl Learnt,
    seed: u64,
    games: std::ops::Range<usize>,
) -> impl ParallelIterator<Item = Example> {
    games.into_par_iter().flat_map_iter(move |game| {
        on_best_cpu!(|cpu| self_play::examples(cpu, player, DEPTH, &mut stream(seed, game)))
    })
}
