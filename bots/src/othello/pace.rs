//! Time management: divides the clock among the moves that are left.

use std::time::{Duration, Instant};

use super::search::Deadlines;
use crate::clock;

/// A position with 20 empty squares takes about this long to solve.
const SECONDS_FOR_20_EMPTIES: f64 = 0.15;

/// Each further empty square multiplies the time to solve by about this.
const GROWTH: f64 = 2.2;

/// How much of a clock may go on thinking in the rest of the game.
pub fn spendable(time_left: Duration, empties: u32) -> Duration {
    // A clock of years would overflow an `Instant`.
    clock::spendable(time_left.min(Duration::from_secs(1 << 24)), empties / 2 + 1)
}

/// The deadlines for a move that was asked for at `start`.
pub fn deadlines(start: Instant, spendable: Option<Duration>, empties: u32) -> Deadlines {
    let Some(spendable) = spendable else {
        let share = clock::UNTIMED_MOVE;
        let (soft, hard) = (start + share.mul_f64(0.7), start + share.mul_f64(1.2));
        return Deadlines { soft, extension: Duration::ZERO, hard };
    };

    // Once the game is solved the moves are nearly free, so only those before then get a share.
    let last_share = spendable.as_secs_f64() / 4.0;
    let solvable = 20.0 + (last_share / SECONDS_FOR_20_EMPTIES).max(1e-3).log(GROWTH);
    let to_go = (f64::from(empties) - solvable).max(0.0);
    let costly_moves = to_go / 2.0 + 2.5;

    // A mistake costs most just before the game is solved, so those moves get more time.
    let weight = 1.3 - 0.5 * (to_go / 30.0).min(1.0);
    let share = spendable.mul_f64(weight / costly_moves);

    // A move that stays the best from one iteration to the next is seldom bettered by more time. So
    // it is played early, and the time goes to the moves that are in doubt.
    Deadlines {
        soft: start + share / 3,
        extension: share.mul_f64(0.8),
        hard: start + (share * 2).min(spendable / 2),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_that_always_thinks_to_the_hard_deadline_keeps_time_in_hand() {
        let start = Instant::now();
        for clock in [50, 1000, 60_000, 960_000, u64::MAX].map(Duration::from_millis) {
            let mut left = clock;
            for empties in (1..=60).rev().step_by(2) {
                let Deadlines { soft, hard, .. } =
                    deadlines(start, Some(spendable(left, empties)), empties);
                assert!(soft <= hard);
                left -= hard - start;
            }
            assert!(left > Duration::from_millis(60).min(clock / 3), "{left:?} of {clock:?}");
        }
    }
}
