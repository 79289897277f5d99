//! Which shallow search predicts a deep one for ProbCut, and the measured error of that prediction.

use std::array;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::othello::eval::{DISC, Evaluator};

/// The depth of the search that predicts one of `depth`. Both are odd or both even, because the
/// side that moves last looks better than it is.
pub fn shallow_depth(depth: u32, to_the_end: bool) -> u32 {
    let pairs = if to_the_end { depth.saturating_sub(8) / 6 } else { (depth - 1) / 4 };
    2 * pairs + depth % 2
}

/// The depths whose errors are measured. A greater depth uses the deepest of the same parity.
pub const MEASURED_DEPTHS: RangeInclusive<u32> = 2..=9;

const MEASURED: &str = include_str!("../../../data/probcut.txt");

static OF_PATTERNS: LazyLock<PredictionErrors> =
    LazyLock::new(|| PredictionErrors::parse(MEASURED, 1.0));

/// The network predicts its deep scores better, so its errors are scaled down. 0.75 played best.
static OF_NETWORK: LazyLock<PredictionErrors> =
    LazyLock::new(|| PredictionErrors::parse(MEASURED, 0.75));

/// The usual error of a prediction, by the number of empty squares and the depth predicted.
pub struct PredictionErrors([[i16; 65]; 65]);

impl PredictionErrors {
    pub fn of(evaluator: Evaluator) -> &'static PredictionErrors {
        match evaluator {
            Evaluator::Network(_) => &OF_NETWORK,
            _ => &OF_PATTERNS,
        }
    }

    fn parse(text: &str, share: f32) -> PredictionErrors {
        let rows = |kind: &str| -> Vec<Vec<f32>> {
            let numbers = |row: &str| row.split_whitespace().flat_map(str::parse).collect();
            text.lines().filter_map(|line| line.strip_prefix(kind)).map(numbers).collect()
        };
        let (middle, end) = (rows("mid"), rows("end"));
        let (shallowest, deepest) = (*MEASURED_DEPTHS.start(), *MEASURED_DEPTHS.end());
        let error = |empties: u32, depth: u32| {
            let like = depth.min(deepest - (deepest + depth) % 2).max(shallowest);
            let (rows, column) =
                if depth == empties { (&end, 0) } else { (&middle, like - shallowest) };
            let nearest = rows.iter().min_by_key(|row| (row[0] as u32).abs_diff(empties));
            nearest.expect("the table has rows")[column as usize + 1]
        };
        PredictionErrors(array::from_fn(|empties| {
            array::from_fn(|depth| {
                (error(empties as u32, depth as u32) * share * DISC as f32) as i16
            })
        }))
    }

    #[inline(always)]
    pub fn deviation(&self, empties: u32, depth: u32) -> i32 {
        i32::from(self.0[empties as usize][depth as usize])
    }
}
