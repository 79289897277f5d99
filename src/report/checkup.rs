//! What `check` found, for a student to read.

use console::style;

use crate::model::spec::Limits;
use crate::model::units::{Bytes, readable_ms};
use crate::runner::Checkup;
use crate::support::text::{count, printable, printable_lines};

pub fn text(checkup: &Checkup, limits: &Limits) -> String {
    let verdict = if checkup.ok { style("ok").green() } else { style("BROKEN").red() };
    let mut lines = vec![format!("{}: {}", style(printable(&checkup.name)).bold(), verdict.bold())];
    let mut add = |label: &str, text: &str| lines.push(format!("  {label:<9} {}", printable(text)));
    if checkup.games > 0 {
        let (points, games) =
            (checkup.points_against_simple, count(checkup.games_against_simple, "game"));
        add("start-up", &format!("{} of {}", readable_ms(checkup.init_ms), limits.init_limit));
        add("memory", &format!("{} of {}", Bytes(checkup.peak_memory_bytes), limits.memory));
        let clock = limits.clock.map(|clock| format!(" of {clock}")).unwrap_or_default();
        add("time", &format!("{}{clock} in its longest timed game", readable_ms(checkup.time_ms)));
        add("score", &format!("{points} from {games} against SimplePlayer"));
        add("played", &format!("{}: {}", count(checkup.games, "game"), checkup.covered.join(", ")));
    }
    if let Some(passed) = checkup.minimax_test {
        add("minimax", if passed { "passed" } else { "failed" });
    }
    checkup.warnings.iter().for_each(|warning| add("warning", warning));
    checkup.problems.iter().for_each(|problem| add("problem", problem));
    lines.extend(printable_lines(&checkup.evidence).lines().map(|line| format!("    | {line}")));
    lines.join("\n")
}
