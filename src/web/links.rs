//! The links that `play --web` prints. Each has a secret key, and moves only for its own seats.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bots::game::Seat;

use crate::model::GameSpec;

pub struct Link {
    pub key: String,
    /// The people's seats that this link sees the hands of, and moves for.
    pub seats: Vec<Seat>,
    is_opened: AtomicBool,
}

impl Link {
    fn new(seats: Vec<Seat>) -> Link {
        Link { key: format!("{:032x}", rand::random::<u128>()), seats, is_opened: false.into() }
    }

    pub fn open(&self) {
        self.is_opened.store(true, Relaxed);
    }
}

pub struct Links {
    /// The link for every person in the game. Two people with hidden hands have none.
    pub shared: Option<Link>,
    /// A link for each seat, if two people play.
    pub by_seat: Option<[Link; 2]>,
}

impl Links {
    pub fn new(spec: &GameSpec, has_hidden_information: bool) -> Links {
        let people: Vec<_> = Seat::BOTH.into_iter().filter(|&seat| spec.is_person(seat)).collect();
        let by_seat = (people.len() == 2).then(|| Seat::BOTH.map(|seat| Link::new(vec![seat])));
        let may_share = by_seat.is_none() || !has_hidden_information;
        Links { shared: may_share.then(|| Link::new(people)), by_seat }
    }

    pub fn all(&self) -> impl Iterator<Item = &Link> {
        self.shared.iter().chain(self.by_seat.iter().flatten())
    }

    /// Whether everyone who plays has a page open, so that nobody's clock runs unseen.
    pub fn are_opened(&self) -> bool {
        let is_opened = |link: &Link| link.is_opened.load(Relaxed);
        self.shared.as_ref().is_some_and(is_opened)
            || self.by_seat.as_ref().is_some_and(|links| links.iter().all(is_opened))
    }
}
