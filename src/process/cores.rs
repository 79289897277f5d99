//! Shares out the cores that this process was given.

use super::os;

pub use os::{pin_this_thread, yield_to_everyone};

/// The cores of each job slot. Other runs on this machine avoid them until this value is dropped.
pub struct Cores {
    slots: Vec<Vec<usize>>,
    /// Whether some games have to share a core.
    pub crowded: bool,
    _claims: Vec<os::CoreClaim>,
}

impl Cores {
    /// How many games can have cores of their own. Two hyperthreads count as one core.
    pub fn capacity() -> usize {
        let allowed = std::thread::available_parallelism().map_or(1, usize::from);
        os::full_speed_cores().map_or(allowed, |whole| whole.min(allowed))
    }

    /// Empty where the operating system cannot pin.
    pub fn allowed() -> Vec<usize> {
        os::allowed_cores().iter().map(|core| core.id).collect()
    }

    /// Returns the `cores` that no run on this machine has claimed for its games.
    pub fn unclaimed(cores: &[usize]) -> Vec<usize> {
        cores.iter().copied().filter(|&core| !os::is_claimed(core)).collect()
    }

    pub fn claim(jobs: usize, per_game: usize) -> Cores {
        let mut allowed = os::allowed_cores();
        // Runs in different containers cannot see each other's claims, and must not all take core 0.
        let here = os::current_core();
        allowed.sort_by_key(|core| (core.is_second_thread, core.id < here));
        let wanted = jobs * per_game;
        let (mut order, mut claims) = (Vec::new(), Vec::new());
        for core in &allowed {
            if claims.len() < wanted
                && let Some(claim) = os::claim(core.id)
            {
                order.push(core.id);
                claims.push(claim);
            }
        }
        let crowded = !allowed.is_empty() && order.len() < wanted;
        // Runs that find every core taken should not all fall back on the first.
        let mut others: Vec<_> =
            allowed.iter().map(|core| core.id).filter(|core| !order.contains(core)).collect();
        let offset = std::process::id() as usize % others.len().max(1);
        others.rotate_left(offset);
        order.extend(others);
        let mut dealt = order.iter().copied().cycle();
        let slots = (0..jobs).map(|_| dealt.by_ref().take(per_game).collect()).collect();
        Cores { slots, crowded, _claims: claims }
    }

    /// Empty where the operating system cannot pin.
    pub fn of_slot(&self, slot: usize) -> Vec<usize> {
        self.slots[slot].clone()
    }
}
