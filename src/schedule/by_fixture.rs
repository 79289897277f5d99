//! A value for each of some games, kept so that a match's games are found together.

use std::ops::Index;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::fixture::{Fixture, Match, Score};

pub type Results = ByFixture<Score>;

/// Matches stay in the order of their first insertion. That is much the order in which they are
/// read again, which makes this several times as quick as a tree for a large class.
#[derive(Clone)]
pub struct ByFixture<T> {
    /// By round and pair, and then by the game's number.
    matches: IndexMap<[u32; 3], Vec<Option<T>>, FxBuildHasher>,
    len: usize,
}

fn key(fixture: &Fixture) -> [u32; 3] {
    [fixture.round, fixture.pair[0] as u32, fixture.pair[1] as u32]
}

impl<T> ByFixture<T> {
    pub fn new() -> Self {
        ByFixture { matches: IndexMap::default(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, fixture: &Fixture) -> Option<&T> {
        self.matches.get(&key(fixture))?.get(fixture.number as usize)?.as_ref()
    }

    pub fn contains_key(&self, fixture: &Fixture) -> bool {
        self.get(fixture).is_some()
    }

    /// Gives the value that it replaces.
    pub fn insert(&mut self, fixture: Fixture, value: T) -> Option<T> {
        let games = self.matches.entry(key(&fixture)).or_insert_with(|| Vec::with_capacity(2));
        let number = fixture.number as usize;
        games.resize_with(games.len().max(number + 1), || None);
        let old = games[number].replace(value);
        self.len += usize::from(old.is_none());
        old
    }

    pub fn remove(&mut self, fixture: &Fixture) {
        let games = self.matches.get_mut(&key(fixture));
        let old = games.and_then(|games| games.get_mut(fixture.number as usize)?.take());
        self.len -= usize::from(old.is_some());
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.matches.values().flatten().flatten()
    }
}

impl<T> Index<&Fixture> for ByFixture<T> {
    type Output = T;

    fn index(&self, fixture: &Fixture) -> &T {
        self.get(fixture).expect("the game is on record")
    }
}

impl Match {
    /// Those of its games that have a value, in order.
    pub fn played<T>(self, all: &ByFixture<T>) -> impl Iterator<Item = (Fixture, &T)> {
        let values = all.matches.get(&key(&self.fixture(0))).into_iter().flatten();
        self.fixtures().zip(values).filter_map(|(fixture, value)| Some((fixture, value.as_ref()?)))
    }
}
