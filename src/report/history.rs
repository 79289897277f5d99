//! Ranks and ratings over a ladder's rounds, as a table and as CSV.

use anyhow::Result;
use jiff::Timestamp;

use super::sheet;
use super::table::table;
use crate::standings::history::{History, Placing};

/// The table shows only the latest rounds, since a wider one would wrap.
const ROUNDS_SHOWN: usize = 8;

pub fn text(history: &History) -> String {
    let shown = &history.rounds[history.rounds.len().saturating_sub(ROUNDS_SHOWN)..];
    let mut headings = vec!["<Name".to_owned()];
    headings.extend(shown.iter().map(|one| format!("Round {}", one.round)));
    let cell = |Placing { rank, estimate, rating, .. }: &Placing| {
        let rank = estimate.map_or(rank.to_string(), |estimate| format!("est. {}", estimate.rank));
        rating.map_or(rank.clone(), |rating| format!("{rank} ({:+})", rating.round() as i64))
    };
    let row = |team: &Placing| {
        let mut cells = vec![team.name.clone()];
        for round in shown {
            let placing = round.standings.iter().find(|one| one.name == team.name);
            cells.push(placing.map(cell).unwrap_or_default());
        }
        cells
    };
    let rows = shown.last().into_iter().flat_map(|latest| &latest.standings).map(row);
    let earlier = if shown.len() < history.rounds.len() {
        " --format csv has the earlier rounds too."
    } else {
        ""
    };
    format!(
        "{}\n\nEach cell is a rank, with the rating in brackets.{earlier}",
        table(&headings, rows)
    )
}

pub fn csv(history: &History) -> Result<Vec<u8>> {
    let mut rows = Vec::new();
    for round in &history.rounds {
        let began = Timestamp::from_second((round.began_at_ms / 1000) as i64).unwrap_or_default();
        for team in &round.standings {
            let cells = vec![
                round.round.to_string(),
                began.to_string(),
                sheet::words(&team.name),
                team.rank.to_string(),
                team.points.to_string(),
                team.rating.map(|rating| rating.to_string()).unwrap_or_default(),
                team.version.to_string(),
            ];
            rows.push((cells, Vec::new()));
        }
    }
    let headings = ["round", "began", "name", "rank", "points", "rating", "version"];
    sheet::with_identifiers(headings.map(String::from).into(), &[], rows.into_iter())
}
