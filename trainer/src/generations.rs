//! The training loop: play with the present weights, fit the weights to those games, and repeat.

use bots::Random;
use bots::othello::eval::weights::Weights;
use bots::othello::eval::{DISC, Evaluation, Learnt, Node};
use bots::othello::simd::{Portable, on_best_cpu};
use rayon::prelude::*;

use crate::reproducible::stream;
use crate::self_play::{self, Example};
use crate::weights_model::WeightsModel;

/// Older examples come from weaker weights, and are dropped beyond this many (about 900 MB).
const MOST_EXAMPLES: usize = 36_000_000;

pub struct Trainer {
    seed: u64,
    model: WeightsModel,
    shuffler: Random,
    examples: Vec<Example>,
    games: usize,
}

pub struct Generation {
    pub weights: Weights,
    pub games_so_far: usize,
    pub depth: u32,
    /// The previous weights' root-mean-square error in discs, on games that they had not seen.
    pub error: f64,
}

impl Trainer {
    pub fn new(seed: u64) -> Trainer {
        let shuffler = stream(seed, usize::MAX);
        Trainer { seed, model: WeightsModel::blank(), shuffler, examples: Vec::new(), games: 0 }
    }

    pub fn next_generation(&mut self) -> Generation {
        // Weak weights gain most from many quick rounds, and strong ones from better games.
        let games = (self.games / 8).clamp(400, 50_000);
        let depth = match self.games {
            ..30_000 => 2,
            30_000..250_000 => 3,
            _ => 4,
        };
        let evaluation = Evaluation::new(&self.model.weights());
        let play = |game| {
            let mut random = stream(self.seed, self.games + game);
            on_best_cpu!(|cpu| self_play::examples(cpu, &evaluation, depth, &mut random))
        };
        let fresh: Vec<Example> = (0..games).into_par_iter().flat_map_iter(play).collect();
        let error = error(&evaluation, &fresh);

        let excess = (self.examples.len() + fresh.len()).saturating_sub(MOST_EXAMPLES);
        self.examples.drain(..excess.max(fresh.len() / 3).min(self.examples.len()));
        self.examples.extend(fresh);
        self.games += games;
        on_best_cpu!(|cpu| self.model.fit(cpu, &self.examples, &mut self.shuffler));
        Generation { weights: self.model.weights(), games_so_far: self.games, depth, error }
    }
}

fn error(evaluation: &Evaluation, examples: &[Example]) -> f64 {
    let squared = examples.iter().map(|example| {
        let guess = evaluation.score(Portable, &Node::new(example.board));
        (f64::from(guess) / f64::from(DISC) - f64::from(example.label)).powi(2)
    });
    (squared.sum::<f64>() / examples.len() as f64).sqrt()
}
