//! The standings as a table with its crosstable and notes, and as CSV.

use anyhow::Result;

use super::sheet;
use super::table::table;
use crate::model::Tournament;
use crate::schedule::SprtAnswer;
use crate::standings::{BracketTie, FailedStep, GameRerunNote, RejectedNote, Row, Standings};
use crate::support::{count, list, printable};

/// The most entrants for which the crosstable is printed. A wider table would wrap.
const CROSSTABLE_ENTRANTS: usize = 20;

pub fn text(standings: &Standings, tournament: &Tournament) -> String {
    let mut parts = vec![ranking(standings)];
    if (3..=CROSSTABLE_ENTRANTS).contains(&standings.standings.len()) {
        parts.push(crosstable(standings));
    }
    let group = |(number, members): (usize, &Vec<String>)| {
        printable(&format!("Group {number}: {}", members.join(", ")))
    };
    parts.push((1..).zip(&standings.groups).map(group).collect::<Vec<_>>().join("\n"));
    parts.push(bracket(&standings.bracket));
    let notes: Vec<_> = notes(standings, tournament).iter().map(|note| printable(note)).collect();
    parts.push(notes.join("\n"));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn counts(row: &Row) -> [String; 5] {
    [row.played, row.wins, row.draws, row.losses, row.forfeits].map(|number| number.to_string())
}

fn ranking(standings: &Standings) -> String {
    let mut headings = vec![
        "#",
        "<Name",
        "Points",
        "Played",
        "Won",
        "Drawn",
        "Lost",
        "Forfeits",
        "Diff",
        "Rating",
        "<Likely range",
    ];
    if standings.round.is_some() {
        headings.extend(["Moved", "Version"]);
    }
    let has_estimates = standings.has_estimates();
    if has_estimates {
        headings.splice(..1, ["Est. rank", "<Likely ranks"]);
    }
    let row = |row: &Row| {
        let mut cells = match row.estimate {
            Some(estimate) => vec![estimate.rank.to_string(), estimate.range()],
            None if has_estimates => vec!["-".into(), "-".into()],
            None => vec![row.rank.to_string()],
        };
        cells.extend([row.name.clone(), format!("{:.1}", row.points)]);
        cells.extend(counts(row));
        cells.push(format!("{:+}", row.score_diff));
        let signed = |elo: f64| format!("{:+}", elo.round() as i64);
        cells.push(row.rating.map_or("-".into(), signed));
        let range = row.rating_low.zip(row.rating_high);
        cells.push(
            range.map_or("-".into(), |(low, high)| format!("{} to {}", signed(low), signed(high))),
        );
        if let Some(note) = &row.ladder {
            let rank = row.estimate.map_or(row.rank, |estimate| estimate.rank);
            let moved = match note.previous_rank.map(|before| before as i64 - rank as i64) {
                None => "new".into(),
                Some(0) => String::new(),
                Some(_) if has_estimates && row.estimate.is_none() => String::new(),
                Some(places) => format!("{places:+}"),
            };
            cells.extend([moved, note.version.to_string()]);
        }
        cells
    };
    table(&headings, standings.shown_rows().into_iter().map(row))
}

fn crosstable(standings: &Standings) -> String {
    let rows = standings.shown_rows();
    let mut headings = vec![String::new(), "<Points against".into()];
    headings.extend((1..=rows.len()).map(|place| place.to_string()));
    let row = |(place, row): (usize, &Row)| {
        let mut cells = vec![place.to_string(), row.name.clone()];
        for other in &rows {
            let meeting = standings.crosstable.meeting(&row.name, &other.name);
            cells.push(meeting.map_or(".".into(), |met| met.points.to_string()));
        }
        cells
    };
    table(&headings, (1..).zip(rows.iter().copied()).map(row))
}

fn bracket(rounds: &[Vec<BracketTie>]) -> String {
    let mut lines = Vec::new();
    for (round, ties) in rounds.iter().enumerate() {
        lines.push(match rounds.len() - round {
            1 => "Final".into(),
            2 => "Semi-finals".into(),
            _ => format!("Round {}", round + 1),
        });
        for BracketTie { entrants, points: [one, other], winner, withdrawn } in ties {
            let [first, second] = [0, 1].map(|side| {
                let mark = if withdrawn[side] { " (withdrawn)" } else { "" };
                format!("{}{mark}", entrants[side].as_deref().unwrap_or("?"))
            });
            lines.push(printable(&match winner {
                Some(_) if entrants[1].is_none() => format!("  {first} has a bye"),
                Some(winner) if one == other => {
                    format!("  {first} {one}-{other} {second}; {winner} wins the tie-break")
                }
                Some(_) => format!("  {first} {one}-{other} {second}"),
                None => format!("  {first} against {second}"),
            }));
        }
    }
    lines.join("\n")
}

fn notes(standings: &Standings, tournament: &Tournament) -> Vec<String> {
    let mut notes: Vec<String> = sprt(standings, tournament).into_iter().collect();
    notes.extend(withdrawn_champion(standings));
    if let Some(round) = &standings.round {
        notes.push(format!("This is round {}.", round.number));
        notes.extend(
            round.rejected.iter().map(|one| format!("{}: {}", one.name, rejection(one, standings))),
        );
    }
    if !standings.complete {
        notes.push(format!(
            "Not finished: {} of {} games are played.",
            standings.games_played, standings.games_scheduled
        ));
    }
    if standings.has_estimates() {
        notes.push(
            "Ranks are estimates from the ratings; the likely ranks hold the true one about 9 times in 10.".into(),
        );
        notes.push(
            "Points cannot be compared yet, since the teams have met different opponents.".into(),
        );
    }
    for Row { name, problem, withdrawn, reruns, undone_reruns, byes, .. } in &standings.standings {
        notes.extend(problem.as_ref().map(|problem| format!("{name} could not play: {problem}.")));
        notes.extend(withdrawn.as_ref().map(|reason| format!("{name} was withdrawn: {reason}")));
        if *reruns > 0 {
            notes.push(format!("{name} had {}.", count(*reruns as usize, "rerun")));
        }
        if *undone_reruns > 0 {
            notes.push(format!("{name} had {} undone.", count(*undone_reruns as usize, "rerun")));
        }
        if *byes > 0 {
            notes.push(format!("{name} had {}.", count(*byes as usize, "bye")));
        }
    }
    for GameRerunNote { game, reason, undone } in &standings.game_reruns {
        let undone = if *undone { ", and that was undone" } else { "" };
        notes.push(format!("{game} was rerun{undone}: {reason}"));
    }
    if standings.replaced_games > 0 && standings.round.is_none() {
        let games = count(standings.replaced_games as usize, "game");
        notes.push(format!(
            "Reruns replaced {games}, which `testgame export --replaced` still gives."
        ));
    }
    notes.extend(standings.rulings.iter().map(|ruling| {
        format!("A ruling replaced the result of {}: {}", ruling.game, ruling.reason)
    }));
    if standings.starved_games > 0 {
        let games = count(standings.starved_games as usize, "game");
        notes.push(format!(
            "In {games} other programs took much of a bot's core. Nobody was charged for that time."
        ));
    }
    if standings.repeated_games > 0 {
        let games = count(standings.repeated_games as usize, "game");
        notes.push(format!("{games} repeated another move for move; ratings count each once. --openings adds variety."));
    }
    if !standings.not_enforced.is_empty() {
        notes.push(format!("Not enforced: {}.", list(&standings.not_enforced)));
    }
    notes
}

/// Tells a team of a ladder that its newest version does not play.
pub fn rejection(
    RejectedNote { name, version, problem, failed_step }: &RejectedNote,
    standings: &Standings,
) -> String {
    let row = standings.standings.iter().find(|row| row.name == *name);
    let step = if *failed_step == FailedStep::Start { "start" } else { "build" };
    let failed = version
        .map_or("nothing could be fetched".into(), |new| format!("version {new} does not {step}"));
    match row.and_then(|row| row.ladder.as_ref()) {
        Some(playing) => format!("{failed}, so version {} plays on: {problem}.", playing.version),
        None => format!("{failed}, so it has not joined yet: {problem}."),
    }
}

fn withdrawn_champion(standings: &Standings) -> Option<String> {
    let winner = standings.bracket.last()?.first()?.winner.as_ref()?;
    match &standings.champion {
        Some(champion) if champion == winner => None,
        Some(champion) => {
            Some(format!("{winner} won the final but is withdrawn, so {champion} is the champion."))
        }
        None => {
            Some(format!("{winner} won the final but is withdrawn, and nobody ranks first alone."))
        }
    }
}

pub fn sprt(standings: &Standings, tournament: &Tournament) -> Option<String> {
    let (test, names) = (standings.sprt?, tournament.names());
    let [elo0, elo1] = test.hypotheses;
    let (new, old, games) = (names[0], names[1], count(standings.games_played as usize, "game"));
    let evidence = format!(
        "SPRT of {elo0} against {elo1} Elo: LLR {:.2}, bounds ±{:.2}",
        test.llr, test.bound
    );
    Some(match test.answer {
        Some(SprtAnswer::Better) => {
            format!("{new} is better than {old}, after {games} ({evidence}).")
        }
        Some(SprtAnswer::NotBetter) => {
            format!("{new} is not {elo1} Elo better than {old}, after {games} ({evidence}).")
        }
        Some(SprtAnswer::Repeating) => {
            format!(
                "No answer: {new} and {old} keep playing the same games; use `testgame compare`, or add --openings."
            )
        }
        Some(SprtAnswer::Unclear) | None => format!("No clear answer after {games} ({evidence})."),
    })
}

pub fn csv(standings: &Standings, tournament: &Tournament) -> Result<Vec<u8>> {
    let headings = "rank name points played wins draws losses forfeits score_diff rating rating_low rating_high note";
    let has_estimates = standings.has_estimates();
    let estimated = ["estimated_rank", "estimated_best", "estimated_worst"];
    let headings = headings.split(' ').chain(estimated.into_iter().filter(|_| has_estimates));
    let row = |row: &Row| {
        let mut cells = vec![row.rank.to_string(), sheet::words(&row.name), row.points.to_string()];
        cells.extend(counts(row));
        cells.push(row.score_diff.to_string());
        cells.extend(
            [row.rating, row.rating_low, row.rating_high]
                .map(|elo| elo.map(|elo| elo.to_string()).unwrap_or_default()),
        );
        let withdrawn = row.withdrawn.as_ref().map(|reason| format!("withdrawn: {reason}"));
        cells.push(sheet::words(&withdrawn.or(row.problem.clone()).unwrap_or_default()));
        if has_estimates {
            let places =
                row.estimate.map(|one| [one.rank, one.best, one.worst].map(|at| at.to_string()));
            cells.extend(places.unwrap_or_default());
        }
        (cells, tournament.columns(&row.name))
    };
    sheet::with_identifiers(
        headings.map(String::from).collect(),
        &[],
        standings.standings.iter().map(row),
    )
}
