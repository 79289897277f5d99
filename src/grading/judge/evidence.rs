//! Gathers what marks are worked out from: each team's games, and which staff bots did not play.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use crate::grading::mark::Unplayed;
use crate::model::{Entrant, Reason, Rubric};
use crate::schedule::Score;
use crate::standings::{Row, Standings};
use crate::store::{Ledger, Summary};

pub struct Evidence<'a> {
    pub ledger: &'a Ledger,
    pub standings: &'a Standings,
    /// The staff bots that did not play, each with the reason. Students read the reason, so it
    /// quotes no log.
    pub absences: BTreeMap<String, &'static str>,
    pub unplayed: Unplayed,
}

/// The evidence about one team.
pub struct TeamEvidence<'a> {
    pub position: usize,
    pub entrant: &'a Entrant,
    pub row: &'a Row,
    /// The team's games that count, in the order of the schedule.
    pub games: Vec<TeamGame<'a>>,
    /// How many games are still to be played against each opponent, by the opponent's position.
    pub missing: HashMap<usize, u32>,
}

#[derive(Clone, Copy)]
pub struct TeamGame<'a> {
    pub summary: &'a Summary,
    /// The game's score, with any ruling applied.
    pub score: &'a Score,
    /// The seat of the team that is being graded.
    pub seat: usize,
    pub opponent: usize,
    pub is_ruled: bool,
}

impl TeamGame<'_> {
    pub fn half_points(&self) -> u32 {
        self.score.half_points[self.seat].into()
    }

    pub fn is_forfeited(&self) -> bool {
        self.score.forfeited[self.seat]
    }

    /// Whether the team won only because the opponent failed, and nobody has ruled that this
    /// counts. Such a win against a staff bot says nothing of what the team's bot can do.
    pub fn is_walkover(&self) -> bool {
        self.score.forfeited[1 - self.seat]
            && !self.is_forfeited()
            && !self.is_ruled
            && self.summary.reason != Some(Reason::Resigned)
    }
}

impl<'a> Evidence<'a> {
    pub fn new(
        ledger: &'a Ledger,
        standings: &'a Standings,
        rubric: &Rubric,
        unplayed: Unplayed,
    ) -> Result<Evidence<'a>> {
        let mut absences = BTreeMap::new();
        for name in &rubric.staff {
            if let Some(absence) = absence_of(ledger, ledger.tournament().find(name)?)? {
                absences.insert(name.clone(), absence);
            }
        }
        Ok(Evidence { ledger, standings, absences, unplayed })
    }

    /// The evidence for each of `students`, in the order of their positions. In an autograder's
    /// folder, a team has only the games that `rubric` asks for.
    pub fn teams(&self, students: &[usize], rubric: &Rubric) -> Vec<TeamEvidence<'a>> {
        let Evidence { ledger, standings, .. } = *self;
        let rows: HashMap<_, _> = standings.standings.iter().map(|row| (&*row.name, row)).collect();
        let entrants = &ledger.tournament().entrants;
        let mut teams: Vec<_> = entrants.iter().map(|_| None).collect();
        for &position in students {
            let entrant = &entrants[position];
            let row = rows[entrant.name()];
            let games = Vec::with_capacity(row.played as usize);
            teams[position] =
                Some(TeamEvidence { position, entrant, row, games, missing: HashMap::new() });
        }
        for one in ledger.plan_for(Some(rubric)).matches {
            let mut missing = one.games;
            for ((fixture, summary), (_, score)) in
                one.played(ledger.summaries()).zip(one.played(ledger.results()))
            {
                missing -= 1;
                let seats = fixture.seats();
                let is_ruled = ledger.ruling(summary).is_some();
                for (seat, opponent) in [(0, seats[1]), (1, seats[0])] {
                    if let Some(team) = &mut teams[seats[seat]] {
                        team.games.push(TeamGame { summary, score, seat, opponent, is_ruled });
                    }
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
        !self.ledger.tournament().policy().students_meet
    }
}

/// Why a staff bot did not play, if it did not. Every team would beat or outrank such a bot.
fn absence_of(ledger: &Ledger, bot: usize) -> Result<Option<&'static str>> {
    if ledger.tournament().entrants[bot].problem().is_some() {
        return Ok(Some("it could not be built"));
    } else if ledger.withdrawal(bot).is_some() {
        return Ok(Some("it is withdrawn"));
    }
    let games = ledger.counted_of(Some(bot));
    let mut has_forfeited = false;
    for game in &games {
        if game.score.forfeited == [false; 2] {
            return Ok(None);
        }
        let seat = game.fixture.seat_of(bot);
        let record = ledger.load(game)?.record;
        let movers = ledger.game().movers(record.so_far())?;
        let chosen = movers.get(record.opening_plies..record.moves.len()).unwrap_or_default();
        if chosen.iter().any(|&mover| mover as usize == seat) {
            return Ok(None);
        }
        has_forfeited |= game.score.forfeited[seat];
    }
    if has_forfeited {
        return Ok(Some("it forfeited without ever making a move"));
    }
    let is_scheduled = || ledger.plan().matches.iter().any(|one| one.pair.contains(&bot));
    // An autograder plays a bot only for as long as some team's mark needs it.
    let has_none =
        games.is_empty() && ledger.tournament().policy().students_meet && !is_scheduled();
    Ok(has_none.then_some("it has no games"))
}
