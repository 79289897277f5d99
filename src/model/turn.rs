//! Whose move a game in play is waiting for, and where the clocks stand.

use serde::{Deserialize, Serialize};

/// The moves so far do not tell this where both seats move at once, since they are asked one after
/// the other, and neither move is shown until both have answered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Turn {
    /// The seat that is asked, as 0 or 1.
    pub seat: usize,
    /// Whether the seat's clock runs. It does not during a bot's warm-up move.
    pub is_on_clock: bool,
    /// What each seat has been charged, and how many times it has answered, before this turn.
    pub used_ms: [f64; 2],
    pub moves_made: [usize; 2],
}
