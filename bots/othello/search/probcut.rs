//! Multi-ProbCut: a shallow search predicts a deep one. When the prediction is outside the window
//! by more than its usual error allows, the deep search is skipped.

use std::array;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::{Draft, Searcher, Stopped, Task};
use crate::bots::othello::eval::DISC;
use crate::games::othello::simd::Cpu;

/// How sure a prediction must be: a place in [`DEVIATIONS`], or beyond them for no predictions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Confidence(pub u8);

/// The safety margin at each confidence, in tenths of a standard deviation.
const DEVIATIONS: [i32; 3] = [12, 16, 21];

impl Confidence {
    /// The depth gained by bold cuts is worth more than their mistakes cost.
    pub const PLAY: Confidence = Confidence(0);
    pub const CERTAIN: Confidence = Confidence(DEVIATIONS.len() as u8);
}

/// The depth of the search that predicts one of `depth`. Both are odd or both even, because the
/// side that moves last looks better than it is.
pub fn shallow_depth(depth: u32, to_the_end: bool) -> u32 {
    let pairs = if to_the_end { depth.saturating_sub(8) / 6 } else { (depth - 1) / 4 };
    2 * pairs + depth % 2
}

/// Deeper searches are too slow to measure, and use the error of the deepest like them.
pub const MEASURED_DEPTHS: RangeInclusive<u32> = 2..=9;

pub static MEASURED: LazyLock<Errors> =
    LazyLock::new(|| Errors::parse(include_str!("../data/probcut.txt")));

/// The usual error of a prediction, by the number of empty squares and the depth predicted.
pub struct Errors([[i16; 65]; 65]);

impl Errors {
    fn parse(text: &str) -> Errors {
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
        Errors(array::from_fn(|empties| {
            array::from_fn(|depth| (error(empties as u32, depth as u32) * DISC as f32) as i16)
        }))
    }

    #[inline(always)]
    fn deviation(&self, empties: u32, depth: u32) -> i32 {
        i32::from(self.0[empties as usize][depth as usize])
    }
}

impl<C: Cpu> Searcher<'_, C> {
    /// A bound on the score, if it is probably above `alpha` or probably not.
    #[inline(always)]
    pub(super) fn probcut(&mut self, task: &Task) -> Result<Option<i32>, Stopped> {
        let Task { node, draft, alpha, .. } = *task;
        let tenths = DEVIATIONS.get(usize::from(draft.confidence.0));
        let Some(tenths) = tenths.filter(|_| task.is_yes_or_no()) else { return Ok(None) };
        let margin = self.errors.deviation(node.board.empties(), draft.depth) * tenths / 10;

        // Final margins are even, so there the choice is between two that are two discs apart.
        let step = if task.is_to_the_end() { 2 * DISC } else { 1 };
        let below = alpha & -step;
        let middle = below + step / 2;

        // The evaluation tells which of the two cuts is worth a try.
        let guess = self.evaluate(node);
        let rising = guess > middle;
        let bar = if rising { middle + margin } else { middle - margin };
        if bar.abs() >= 63 * DISC {
            return Ok(None);
        }
        let depth = shallow_depth(draft.depth, task.is_to_the_end());
        let predicted = if depth == 0 || (guess - middle).abs() > 3 * margin {
            guess
        } else {
            self.search(node, Draft { depth, confidence: Confidence::PLAY }, bar, bar + 1)?
        };
        Ok(((predicted > bar) == rising).then_some(if rising { below + step } else { below }))
    }
}
