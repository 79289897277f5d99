//! The time that a player is allowed for a move or for getting ready, and the test for an overrun.

use std::time::Duration;

use super::fault::Fault;
use crate::model::{Charge, Limits};
use crate::process::Spent;

pub struct Allowance {
    pub time: Duration,
    /// The fault of a player that takes longer.
    overrun: Fault,
    charge: Charge,
    /// How long a bot may stay idle under [`Charge::Cpu`]. Otherwise a hung bot would never lose.
    idle: Duration,
}

/// The time that counts against a bot. If its processor time is unknown, elapsed time counts.
pub fn charged(spent: &Spent, charge: Charge) -> Duration {
    spent.cpu.filter(|_| charge == Charge::Cpu).unwrap_or(spent.alone())
}

impl Allowance {
    pub fn to_get_ready(limits: &Limits) -> Allowance {
        let time = limits.init_limit.duration();
        Allowance { time, overrun: Fault::InitTimeout, charge: Charge::Wall, idle: Duration::MAX }
    }

    /// The tighter of the clock and the limit on a move, or `None` in an untimed game. The player
    /// has made `moves` moves so far, which took `used`.
    pub fn for_move(limits: &Limits, used: &Spent, moves: usize) -> Option<Allowance> {
        let charge = limits.charge;
        let margin = Limits::IDLE_MARGIN.duration();
        let by_clock = limits.clock_after(moves).map(|clock| {
            let left = clock.duration().saturating_sub(charged(used, charge));
            let idle = (clock.duration() + margin).saturating_sub(used.idle());
            Allowance { time: left, overrun: Fault::Timeout { left }, charge, idle }
        });
        let by_move = limits.move_limit.map(|limit| {
            let time = limit.duration();
            Allowance { time, overrun: Fault::MoveTimeout, charge, idle: time + margin }
        });
        let both = || by_clock.iter().chain(&by_move);
        let idle = both().map(|allowance| allowance.idle).min()?;
        let tighter = both().min_by_key(|allowance| allowance.time)?;
        Some(Allowance { time: tighter.time, overrun: tighter.overrun.clone(), charge, idle })
    }

    pub fn fault(&self, spent: &Spent) -> Option<Fault> {
        if charged(spent, self.charge) >= self.time {
            return Some(self.overrun.clone());
        }
        (self.charge == Charge::Cpu && spent.idle() >= self.idle).then_some(Fault::Idle)
    }

    /// How much longer the bot is sure to stay within this allowance. The worst case is assumed:
    /// that it kept all its `cores` busy in the `unsampled` time since `spent` was measured.
    pub fn slack(&self, spent: &Spent, unsampled: Duration, cores: u32) -> Duration {
        match spent.cpu.filter(|_| self.charge == Charge::Cpu) {
            None => self.time.saturating_sub(spent.alone()),
            Some(cpu) => {
                let thinking = (self.time.saturating_sub(cpu) / cores).saturating_sub(unsampled);
                thinking.min(self.idle.saturating_sub(spent.idle()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Millis;

    fn spent(elapsed: u64, cpu: u64, starved: u64) -> Spent {
        let ms = Duration::from_millis;
        Spent {
            elapsed: ms(elapsed),
            cpu: Some(ms(cpu)),
            starved: Some(ms(starved)),
            ..Spent::default()
        }
    }

    fn one_second(charge: Charge) -> Limits {
        Limits { clock: Some(Millis(1000)), charge, ..Limits::DEFAULT }
    }

    #[test]
    fn a_wall_clock_counts_sleep_and_leaves_out_starvation() {
        let allowance =
            Allowance::for_move(&one_second(Charge::Wall), &spent(900, 0, 500), 3).unwrap();
        assert_eq!(allowance.fault(&spent(5000, 500, 4401)), None);
        assert_eq!(
            allowance.fault(&spent(600, 0, 0)),
            Some(Fault::Timeout { left: Duration::from_millis(600) })
        );
    }

    #[test]
    fn a_processor_clock_counts_every_core_and_still_ends_a_bot_that_hangs() {
        let allowance =
            Allowance::for_move(&one_second(Charge::Cpu), &spent(4000, 0, 0), 3).unwrap();
        assert!(matches!(allowance.fault(&spent(500, 1000, 0)), Some(Fault::Timeout { .. })));
        assert_eq!(allowance.fault(&spent(60_000, 999, 53_000)), None);
        assert_eq!(allowance.fault(&spent(7000, 0, 0)), Some(Fault::Idle));
    }

    #[test]
    fn the_increment_adds_to_the_clock_and_the_limit_on_a_move_still_holds() {
        let limits = Limits { increment: Some(Millis(100)), ..one_second(Charge::Wall) };
        let time = |limits| {
            Allowance::for_move(&limits, &spent(1200, 0, 0), 5).map(|one| one.time.as_millis())
        };
        assert_eq!(time(limits), Some(300));
        assert_eq!(time(Limits { move_limit: Some(Millis(250)), ..limits }), Some(250));
        assert_eq!(time(Limits::DEFAULT), None);
    }
}
