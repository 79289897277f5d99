//! Multi-ProbCut: a shallow search predicts a deep one. When the prediction is outside the window
//! by more than its usual error allows, the deep search is skipped.

use super::prediction::shallow_depth;
use super::searcher::Searcher;
use super::task::{Confidence, DEVIATIONS, Draft, Stopped, Task};
use crate::othello::eval::DISC;
use crate::othello::simd::Cpu;

impl<C: Cpu> Searcher<'_, C> {
    /// Returns a bound if a shallow search predicts on which side of `alpha` the score lies.
    #[inline(always)]
    pub(super) fn probcut(&mut self, task: &Task) -> Result<Option<i32>, Stopped> {
        let Task { node, draft, alpha, .. } = *task;
        let tenths = DEVIATIONS.get(usize::from(draft.confidence.0));
        let Some(tenths) = tenths.filter(|_| task.is_null_window()) else { return Ok(None) };
        let margin = self.errors.deviation(node.board.empties(), draft.depth) * tenths / 10;

        // Final margins are even, so in a search to the end the nearest scores are two discs apart.
        let step = if task.is_to_the_end() { 2 * DISC } else { 1 };
        let below = alpha & -step;
        let middle = below + step / 2;

        // The static evaluation decides whether to try for a cut above the window or below it.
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
