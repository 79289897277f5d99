//! Ranks and ratings over a ladder's rounds, as a table and as CSV.

use anyhow::Result;
use jiff::Timestamp;

use super::sheet;
use super::table::table;
use crate::standings::history::{History, Placing, RoundResult};

/// The table shows only the latest rounds, since a wider one would wrap.
const ROUNDS_SHOWN: usize = 8;

pub fn text(history: &History) -> String {
    let shown = &history.rounds[history.rounds.len().saturating_sub(ROUNDS_SHOWN)..];
    let headings =
        ["<Name".into()].into_iter().chain(shown.iter().map(|one| format!("Round {}", one.round)));
    let cell = |Placing { rank, rating, .. }: &Placing| {
        rating.map_or(rank.to_string(), |rating| format!("{rank} ({:+})", rating.round() as i64))
    };
    let row = |team: &Placing| {
        let in_round = |round: &RoundResult| {
            round.standings.iter().find(|one| one.name == team.name).map(cell)
        };
        [team.name.clone()]
            .into_iter()
            .chain(shown.iter().map(|round| in_round(round).unwrap_or_default()))
            .collect::<Vec<_>>()
    };
    let rows = shown.last().into_iter().flat_map(|latest| &latest.standings).map(row);
    let earlier = if shown.len() < history.rounds.len() {
        " --format csv has the earlier rounds too."
    } else {
        ""
    };
    format!(
        "{}\n\nEach cell is a rank, with the rating in brackets.{earlier}",
        table(&headings.collect::<Vec<String>>(), rows)
    )
}

pub fn csv(history: &History) -> Result<Vec<u8>> {
    let row = |round: &RoundResult, team: &Placing| {
        let began = Timestamp::from_second((round.began_at_ms / 1000) as i64).unwrap_or_default();
        let rating = team.rating.map(|rating| rating.to_string()).unwrap_or_default();
        let cells = vec![
            round.round.to_string(),
            began.to_string(),
            sheet::words(&team.name),
            team.rank.to_string(),
            team.points.to_string(),
            rating,
            team.version.to_string(),
        ];
        (cells, Vec::new())
    };
    let rows = history
        .rounds
        .iter()
        .flat_map(|round| round.standings.iter().map(move |team| row(round, team)));
    sheet::with_identifiers(
        ["round", "began", "name", "rank", "points", "rating", "version"].map(String::from).into(),
        rows,
    )
}
