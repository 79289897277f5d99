//! How much of its clock a built-in player can safely spend.

use std::time::Duration;

/// The thinking time for a move when there is no clock.
pub const UNTIMED_MOVE: Duration = Duration::from_secs(1);

/// Kept back for scheduling delays on a busy machine: one long delay, and a short one each move.
const RESERVE: Duration = Duration::from_millis(100);
const RESERVE_PER_MOVE: Duration = Duration::from_millis(4);

/// The total time that the player can spend on its remaining moves, after keeping a reserve.
pub(crate) fn spendable(time_left: Duration, moves_left: u32) -> Duration {
    let reserve = RESERVE + RESERVE_PER_MOVE * moves_left + time_left / 50;
    time_left.saturating_sub(reserve).max(time_left / 16)
}
