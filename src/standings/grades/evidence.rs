//! What grades are worked out from.

use std::collections::{BTreeMap, HashMap};

use super::mark::Unplayed;
use crate::model::entrant::Entrant;
use crate::model::rubric::CommandResult;
use crate::schedule::Score;
use crate::standings::{Row, Standings};
use crate::store::{Ledger, Summary};

pub struct Evidence<'a> {
    pub ledger: &'a Ledger,
    pub standings: &'a Standings,
    /// The staff's bots that did not play, each with the reason. Students read it, so it quotes no log.
    pub absences: &'a BTreeMap<String, &'static str>,
    pub unplayed: Unplayed,
    /// These two take an entrant's position.
    pub commands: &'a dyn Fn(usize) -> Vec<CommandResult>,
    pub build_log: &'a dyn Fn(usize) -> String,
}

/// One student's part of it.
pub struct Team<'a> {
    pub position: usize,
    pub entrant: &'a Entrant,
    pub row: &'a Row,
    /// Those that count, in the order of the schedule.
    pub games: Vec<Game<'a>>,
    /// How many more are scheduled, against each opponent by position.
    pub missing: HashMap<usize, u32>,
}

#[derive(Clone, Copy)]
pub struct Game<'a> {
    pub summary: &'a Summary,
    /// With any ruling applied.
    pub score: &'a Score,
    /// The student's.
    pub seat: usize,
    pub opponent: usize,
}

impl Game<'_> {
    pub fn half_points(&self) -> u32 {
        self.score.half_points[self.seat].into()
    }

    pub fn is_forfeited(&self) -> bool {
        self.score.forfeited[self.seat]
    }
}

impl<'a> Evidence<'a> {
    pub fn teams(&self, students: impl Iterator<Item = usize>) -> Vec<Team<'a>> {
        let Evidence { ledger, standings, .. } = *self;
        let rows: HashMap<_, _> = standings.standings.iter().map(|row| (&*row.name, row)).collect();
        let team = |position: usize| {
            let entrant = &ledger.tournament.entrants[position];
            let row = rows[entrant.name()];
            let games = Vec::with_capacity(row.played as usize);
            Team { position, entrant, row, games, missing: HashMap::new() }
        };
        let mut teams = Vec::from_iter(ledger.tournament.entrants.iter().map(|_| None));
        students.for_each(|position| teams[position] = Some(team(position)));
        for one in ledger.plan().matches {
            let mut missing = one.games;
            for ((fixture, summary), (_, score)) in
                one.played(&ledger.summaries).zip(one.played(&ledger.results))
            {
                missing -= 1;
                let seats = fixture.seats();
                for (seat, opponent) in [(0, seats[1]), (1, seats[0])] {
                    teams[seats[seat]]
                        .iter_mut()
                        .for_each(|team| team.games.push(Game { summary, score, seat, opponent }));
                }
            }
            for side in (0..2).filter(|_| missing > 0) {
                let Some(team) = &mut teams[one.pair[side]] else { continue };
                *team.missing.entry(one.pair[1 - side]).or_default() += missing;
            }
        }
        teams.into_iter().flatten().collect()
    }

    /// Whether the games are an autograder's, in which students do not meet each other.
    pub fn is_autograder(&self) -> bool {
        self.ledger.tournament.rubric.is_some()
    }
}
