//! How each entrant did against each other one.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::schedule::{Fixture, Score};

#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct Meeting {
    pub points: f64,
    pub played: u64,
    pub wins: u64,
    pub draws: u64,
}

/// In JSON this is a map from name to opponent to [`Meeting`], without the pairs that have not met.
#[derive(Debug)]
pub struct Crosstable {
    /// The entrants' names, sorted.
    names: Vec<String>,
    /// The wins, draws and games of each name against each, row after row.
    counts: Vec<[u32; 3]>,
}

impl Crosstable {
    /// `names` are in the entrants' order.
    pub fn of(names: &[&str], scores: &[(Fixture, &Score)]) -> Crosstable {
        let mut sorted = names.to_vec();
        sorted.sort_unstable();
        let places: Vec<_> =
            names.iter().map(|name| sorted.partition_point(|other| other < name)).collect();
        let mut counts = vec![[0; 3]; names.len().pow(2)];
        for (fixture, score) in scores {
            let [first, second] = fixture.seats().map(|entrant| places[entrant]);
            for (cell, half_points) in [first * names.len() + second, second * names.len() + first]
                .into_iter()
                .zip(score.half_points)
            {
                let [wins, draws, games] = &mut counts[cell];
                *wins += u32::from(half_points == 2);
                *draws += u32::from(half_points == 1);
                *games += 1;
            }
        }
        Crosstable { names: sorted.into_iter().map(String::from).collect(), counts }
    }

    pub fn meeting(&self, name: &str, opponent: &str) -> Option<Meeting> {
        let place = |name| self.names.binary_search_by_key(&name, String::as_str).ok();
        self.at(place(name)?, place(opponent)?)
    }

    fn at(&self, row: usize, column: usize) -> Option<Meeting> {
        let [wins, draws, played] = self.counts[row * self.names.len() + column].map(u64::from);
        (played > 0).then_some(Meeting {
            points: wins as f64 + draws as f64 / 2.0,
            played,
            wins,
            draws,
        })
    }
}

struct Opponents<'a>(&'a Crosstable, usize);

impl Serialize for Crosstable {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.names.iter().zip(0..).map(|(name, row)| (name, Opponents(self, row))))
    }
}

impl Serialize for Opponents<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Opponents(table, row) = *self;
        let met = |(name, column)| Some((name, table.at(row, column)?));
        to.collect_map(table.names.iter().zip(0..).filter_map(met))
    }
}
