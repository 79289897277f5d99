//! Turns measurements into faults, and faults into a result. It touches no process.

use bots::game::{Outcome, Seat};

use super::fault::Fault;
use crate::model::{Ending, Limits, PlayerRecord, Verdict};
use crate::process::{Excess, Usage};

/// The fault of a bot with this usage, if the usage is over a limit.
pub fn excess(usage: Usage, limits: &Limits) -> Option<Fault> {
    Some(match usage.excess(Usage::of(limits.memory, limits.processes))? {
        Excess::Memory(peak) => Fault::Memory { peak, is_shared: usage.shared.0 > peak.0 / 2 },
        Excess::Processes => Fault::Processes,
    })
}

/// A fault decides the game, whatever the `outcome` on the board.
pub fn verdict(players: &[PlayerRecord; 2], outcome: Option<Outcome>) -> Verdict {
    let faults = players.each_ref().map(|player| player.fault.as_ref());
    let (kind, winner) = match faults {
        [None, None] => (Ending::Finished, outcome.and_then(Outcome::winner)),
        [Some(_), None] => (Ending::Forfeit, Some(Seat::Second)),
        [None, Some(_)] => (Ending::Forfeit, Some(Seat::First)),
        [Some(_), Some(_)] => (Ending::DoubleForfeit, None),
    };
    let reason = faults.iter().flatten().map(|fault| fault.reason).next();
    let details: Vec<&str> = faults.iter().flatten().map(|fault| fault.detail.as_str()).collect();
    let winner = winner.map(|seat| players[seat].seat.clone());
    Verdict { kind, winner, reason, detail: reason.map(|_| details.join(" ")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Bytes;
    use crate::model::{FaultRecord, Reason};

    fn judge(faults: [Option<Reason>; 2], outcome: Option<Outcome>) -> Verdict {
        let player = |seat: Seat| PlayerRecord {
            seat: ["black", "white"][seat].into(),
            fault: faults[seat].map(|reason| FaultRecord {
                reason,
                detail: format!("{seat:?}."),
                public_detail: None,
            }),
            ..PlayerRecord::default()
        };
        verdict(&Seat::BOTH.map(player), outcome)
    }

    #[test]
    fn without_a_fault_the_board_decides() {
        let won = judge([None, None], Some(Outcome::Won(Seat::Second)));
        assert_eq!(
            (won.kind, won.winner, won.detail),
            (Ending::Finished, Some("white".into()), None)
        );
        let drawn = judge([None, None], Some(Outcome::Drawn));
        assert_eq!((drawn.kind, drawn.winner), (Ending::Finished, None));
    }

    #[test]
    fn a_fault_loses_even_a_game_that_was_won_on_the_board() {
        let lost = judge([Some(Reason::Memory), None], Some(Outcome::Won(Seat::First)));
        assert_eq!(
            (lost.kind, lost.winner, lost.reason),
            (Ending::Forfeit, Some("white".into()), Some(Reason::Memory))
        );
    }

    #[test]
    fn two_faults_are_no_draw_and_both_are_explained() {
        let both = judge([Some(Reason::Crash), Some(Reason::InitTimeout)], None);
        assert_eq!((both.kind, both.winner), (Ending::DoubleForfeit, None));
        assert_eq!(
            (both.reason, both.detail),
            (Some(Reason::Crash), Some("First. Second.".into()))
        );
    }

    #[test]
    fn a_bot_may_use_exactly_its_limits() {
        let limits = Limits::DEFAULT;
        let (full, peak) = (Usage::of(limits.memory, 1024), Bytes(limits.memory.0 + 1));
        assert_eq!(excess(full, &limits), None);
        assert_eq!(
            excess(Usage { memory: peak, ..full }, &limits),
            Some(Fault::Memory { peak, is_shared: false })
        );
        assert_eq!(excess(Usage { tasks: 1025, ..full }, &limits), Some(Fault::Processes));
    }
}
