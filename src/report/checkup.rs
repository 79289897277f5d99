//! What `check` found, for a student to read.

use console::style;

use super::{programs, sheet};
use crate::games::custom::trial::Findings;
use crate::model::{Bytes, Limits, readable_ms};
use crate::runner::check::{CheckStatus, Checkup};
use crate::support::{count, list, printable, printable_lines};

pub fn text(checkup: &Checkup, limits: &Limits) -> String {
    let verdict = match checkup.status {
        CheckStatus::Ok => style("ok").green(),
        CheckStatus::Unproven => style("unproven").yellow(),
        CheckStatus::Broken => style("BROKEN").red(),
    };
    let mut lines = vec![format!("{}: {}", style(printable(&checkup.name)).bold(), verdict.bold())];
    let mut add = |label: &str, text: &str| lines.push(format!("  {label:<9} {}", printable(text)));
    for problem in &checkup.problems {
        add("problem", problem);
    }
    if let Some(program) = &checkup.program {
        add("program", program);
    }
    if let Some(hand_in) = &checkup.hand_in {
        add("commit", &programs::commit(hand_in));
    }
    if checkup.games > 0 {
        let (points, games) =
            (checkup.points_against_simple, count(checkup.games_against_simple, "game"));
        add("start-up", &format!("{} of {}", readable_ms(checkup.init_ms), limits.init_limit));
        add("memory", &format!("{} of {}", Bytes(checkup.peak_memory_bytes), limits.memory));
        let clock = limits.clock.map(|clock| format!(" of {clock}")).unwrap_or_default();
        add("time", &format!("{}{clock} in its longest timed game", readable_ms(checkup.time_ms)));
        if checkup.games_against_simple > 0 {
            add("score", &format!("{points} from {games} against SimplePlayer"));
        }
        add("played", &format!("{}: {}", count(checkup.games, "game"), checkup.covered.join(", ")));
    }
    if let Some(passed) = checkup.minimax_test {
        add("minimax", if passed { "passed" } else { "failed" });
    }
    for warning in &checkup.warnings {
        add("warning", warning);
    }
    lines.extend(printable_lines(&checkup.evidence).lines().map(|line| format!("    | {line}")));
    lines.join("\n")
}

/// The last lines of a check.
pub fn summary(checkups: &[Checkup]) -> String {
    let line = |label: &str, status: CheckStatus| {
        let names = checkups.iter().filter(|checkup| checkup.status == status);
        let names: Vec<_> = names.map(|checkup| printable(&checkup.name)).collect();
        (!names.is_empty())
            .then(|| format!("{label}, {} of {}: {}", names.len(), checkups.len(), list(names)))
    };
    let has_warnings = checkups.iter().any(|checkup| !checkup.warnings.is_empty());
    let reminder = if has_warnings { " Read the warnings above, though." } else { "" };
    let broken =
        line("Broken", CheckStatus::Broken).unwrap_or(format!("Nothing is broken.{reminder}"));
    line("Unproven", CheckStatus::Unproven).map(|line| line + "\n").unwrap_or_default() + &broken
}

/// A row for each entrant, with its roster's other columns last.
pub fn csv(checkups: &[Checkup]) -> anyhow::Result<Vec<u8>> {
    let headings = [
        "name",
        "status",
        "program",
        "problems",
        "warnings",
        "games_against_simple",
        "points_against_simple",
    ];
    let rows = checkups.iter().map(|checkup| {
        let status = match checkup.status {
            CheckStatus::Ok => "ok",
            CheckStatus::Unproven => "unproven",
            CheckStatus::Broken => "broken",
        };
        let cells = vec![
            sheet::words(&checkup.name),
            status.into(),
            sheet::words(checkup.program.as_deref().unwrap_or_default()),
            sheet::words(&checkup.problems.join(" | ")),
            sheet::words(&checkup.warnings.join(" | ")),
            checkup.games_against_simple.to_string(),
            checkup.points_against_simple.to_string(),
        ];
        (cells, checkup.identifiers.clone())
    });
    sheet::with_identifiers(headings.map(String::from).into(), &[], rows)
}

/// What `check` found by playing a custom game with random moves. `has_bots` says that the game's
/// own bots are checked next.
pub fn of_game(name: &str, seats: &[String; 2], found: &Findings, has_bots: bool) -> String {
    let Findings { games, longest_game, wins: [first, second], ms_a_move, problems, warnings } =
        found;
    let status = match (problems.is_empty(), has_bots) {
        (false, _) => "BROKEN",
        (true, false) => "ok",
        (true, true) => "its rules list no legal moves, so the bots in its bots/ play it",
    };
    let mut lines = vec![format!("{name}: {status}")];
    if *games > 0 {
        lines.push(format!(
            "  {} of up to {longest_game} moves, at {} a move: {} won {first}, {} won {second}, {} drawn",
            count(*games as usize, "random game"),
            readable_ms(*ms_a_move),
            seats[0],
            seats[1],
            games - first - second
        ));
    }
    lines.extend(problems.iter().map(|problem| format!("  problem: {problem}")));
    lines.extend(warnings.iter().map(|warning| format!("  warning: {warning}")));
    if problems.is_empty() && !has_bots {
        lines.push("  No bot has played. Name one after `check` to try what bots are sent, and how their replies are read.".into());
    }
    printable_lines(&lines.join("\n"))
}
