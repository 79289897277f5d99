//! Wald's sequential test of whether the first of two entrants is the stronger.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fixture::Match;
use super::kind::ScheduleKind;
use super::plan::{Field, Plan, SprtAnswer, SprtState};
use crate::support::{Refusal, refusal};

/// The chance of each wrong answer.
const RISK: f64 = 0.05;
/// How many games are offered past the last one judged, to keep parallel jobs busy.
const LOOKAHEAD: u32 = 32;
/// After this many repeated games in a row, no new game is expected.
const REPEATS_TO_GIVE_UP: u32 = 20;

/// Two entrants, until the first is clearly `elo1` better, or clearly no more than `elo0`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

impl Sprt {
    pub const USUAL: Sprt = Sprt { elo0: 0.0, elo1: 50.0 };
}

impl ScheduleKind for Sprt {
    fn usual(_: usize) -> Self {
        Sprt::USUAL
    }

    fn name(&self) -> Option<&'static str> {
        None
    }

    fn check(&self, entrants: usize) -> Result<(), Refusal> {
        if entrants == 2 { Ok(()) } else { Err(not_a_match_of_two()) }
    }

    fn usual_games_per_pair(&self) -> Option<u32> {
        Some(2000)
    }

    fn label(&self) -> String {
        format!("--sprt={},{}", self.elo0, self.elo1)
    }

    fn can_end_early(&self) -> bool {
        true
    }

    /// Judges the games in their order, two at a time, so the answer does not depend on how many are
    /// played at once.
    fn plan(&self, field: &Field) -> Plan {
        let whole = field.pairing(0, [0, 1]);
        let [p0, p1] = [self.elo0, self.elo1].map(|elo| 1.0 / (1.0 + 10f64.powf(-elo / 400.0)));
        let mut state = SprtState {
            hypotheses: [self.elo0, self.elo1],
            llr: 0.0,
            bound: ((1.0 - RISK) / RISK).ln(),
            answer: None,
        };
        let (mut seen, mut repeats, mut judged) = (HashSet::new(), 0, 0);
        while let (None, Some(score)) = (state.answer, field.results.get(&whole.fixture(judged))) {
            let seat = usize::from(whole.fixture(judged).seats()[1] == 0);
            if seen.insert((seat, score.moves_hash)) {
                let [own, others] =
                    [seat, 1 - seat].map(|seat| f64::from(score.half_points[seat]) / 2.0);
                state.llr += own * (p1 / p0).ln() + others * ((1.0 - p1) / (1.0 - p0)).ln();
                repeats = 0;
            } else {
                repeats += 1;
            }
            judged += 1;
            let colours_are_even = judged % 2 == 0;
            state.answer = match state.llr {
                llr if colours_are_even && llr >= state.bound => Some(SprtAnswer::Better),
                llr if colours_are_even && llr <= -state.bound => Some(SprtAnswer::NotBetter),
                _ if colours_are_even && repeats >= REPEATS_TO_GIVE_UP => {
                    Some(SprtAnswer::Repeating)
                }
                _ => (judged == whole.games).then_some(SprtAnswer::Unclear),
            };
        }
        let (games, later_games) = match state.answer {
            Some(_) => (judged, 0),
            None => {
                let offered = whole.games.min(judged + LOOKAHEAD);
                (offered, u64::from(whole.games - offered))
            }
        };
        Plan {
            matches: vec![Match { games, ..whole }],
            later_games,
            sprt: Some(state),
            ..Plan::default()
        }
    }
}

pub fn not_a_match_of_two() -> Refusal {
    refusal!(
        "a sequential test is a match of two; give the new bot and then the old one, and no --schedule"
    )
}
