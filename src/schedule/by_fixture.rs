//! A map from games to values, which keeps the games of a match together.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::fixture::{Fixture, Match, Score};

pub type Results = ByFixture<Score>;

/// For a large class this map is several times as quick as a `BTreeMap`.
#[derive(Clone)]
pub struct ByFixture<T> {
    /// Each match's values, by game number. Match 0 is empty, and stands for any unknown match.
    matches: Vec<Vec<Option<T>>>,
    /// Each match's index in `matches`: by its round and first entrant, and then by its second.
    places: FxHashMap<(u32, usize), Vec<u32>>,
    len: usize,
}

impl<T> ByFixture<T> {
    pub fn new() -> Self {
        ByFixture { matches: vec![Vec::new()], places: FxHashMap::default(), len: 0 }
    }

    fn place(&self, Fixture { round, pair: [one, other], .. }: Fixture) -> usize {
        self.places
            .get(&(round, one))
            .and_then(|row| row.get(other))
            .map_or(0, |&place| place as usize)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, fixture: &Fixture) -> Option<&T> {
        self.matches[self.place(*fixture)].get(fixture.number as usize)?.as_ref()
    }

    pub fn contains_key(&self, fixture: &Fixture) -> bool {
        self.get(fixture).is_some()
    }

    /// Returns the value that was replaced, if any.
    pub fn insert(&mut self, fixture: Fixture, value: T) -> Option<T> {
        let Fixture { round, pair: [one, other], number } = fixture;
        let row = self.places.entry((round, one)).or_default();
        row.resize(row.len().max(other + 1), 0);
        if row[other] == 0 {
            row[other] = self.matches.len() as u32;
            self.matches.push(Vec::with_capacity(2));
        }
        let (games, number) = (&mut self.matches[row[other] as usize], number as usize);
        games.resize_with(games.len().max(number + 1), || None);
        let old = games[number].replace(value);
        self.len += usize::from(old.is_none());
        old
    }

    pub fn remove(&mut self, fixture: &Fixture) {
        let place = self.place(*fixture);
        let old = self.matches[place].get_mut(fixture.number as usize).and_then(Option::take);
        self.len -= usize::from(old.is_some());
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.matches.iter().flatten().flatten()
    }
}

impl<T> Index<&Fixture> for ByFixture<T> {
    type Output = T;

    fn index(&self, fixture: &Fixture) -> &T {
        self.get(fixture).expect("the game is on record")
    }
}

impl Match {
    /// The games of this match that have a value in `all`, in order.
    pub fn played<T>(self, all: &ByFixture<T>) -> impl Iterator<Item = (Fixture, &T)> {
        let values = &all.matches[all.place(self.fixture(0))];
        self.fixtures().zip(values).filter_map(|(fixture, value)| Some((fixture, value.as_ref()?)))
    }
}
