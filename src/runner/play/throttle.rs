//! How many job slots may play: fewer while games are void, and more again once they are not.

/// How many good games in a row reopen a slot, at first.
const GAMES_TO_RECOVER: u32 = 4;

pub struct Throttle {
    slots: usize,
    open: usize,
    voids_in_a_row: u32,
    good_in_a_row: u32,
    games_to_recover: u32,
    /// Whether the last change was to bring a slot back.
    has_recovered: bool,
}

impl Throttle {
    pub fn new(slots: usize) -> Throttle {
        Throttle {
            slots,
            open: slots,
            voids_in_a_row: 0,
            good_in_a_row: 0,
            games_to_recover: GAMES_TO_RECOVER,
            has_recovered: false,
        }
    }

    pub fn open(&self) -> usize {
        self.open
    }

    /// The usual cause of void games is a shortage, which fewer games at once may cure.
    pub fn note_void(&mut self) {
        self.voids_in_a_row += 1;
        self.good_in_a_row = 0;
        if self.voids_in_a_row > 1 && self.open > 1 {
            self.open -= 1;
            // The shortage came back when a slot was reopened, so wait longer before the next try.
            if std::mem::take(&mut self.has_recovered) {
                self.games_to_recover = self.games_to_recover.saturating_mul(2);
            }
        }
    }

    pub fn note_good_game(&mut self) {
        self.voids_in_a_row = 0;
        self.good_in_a_row = self.good_in_a_row.saturating_add(1);
        if self.good_in_a_row >= self.games_to_recover && self.open < self.slots {
            self.open += 1;
            self.good_in_a_row = 0;
            self.has_recovered = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_comes_back_later_each_time_that_the_shortage_does() {
        let mut throttle = Throttle::new(2);
        for games in [4, 8, 16] {
            (0..3).for_each(|_| throttle.note_void());
            (1..games).for_each(|_| throttle.note_good_game());
            assert_eq!(throttle.open(), 1);
            throttle.note_good_game();
            assert_eq!(throttle.open(), 2);
        }
        (0..99).for_each(|_| throttle.note_good_game());
        assert_eq!(throttle.open(), 2);
    }
}
