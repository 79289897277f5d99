//! What `check` found, for a student to read.

use std::fmt;

use console::style;

use crate::model::record::Reason;
use crate::model::spec::Limits;
use crate::model::units::{Bytes, readable_ms};
use crate::runner::{Checkup, Finding};
use crate::support::text::{count, list, printable, printable_lines, quote};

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
    checkup.warnings.iter().for_each(|warning| add("warning", &warning.to_string()));
    checkup.problems.iter().for_each(|problem| add("problem", &problem.to_string()));
    lines.extend(printable_lines(&checkup.evidence).lines().map(|line| format!("    | {line}")));
    lines.join("\n")
}

/// The last line of a check.
pub fn summary(checkups: &[Checkup]) -> String {
    let broken = checkups.iter().filter(|checkup| !checkup.ok);
    match &broken.map(|checkup| printable(&checkup.name)).collect::<Vec<_>>()[..] {
        [] => "Nothing is broken.".into(),
        names => format!("Broken, {} of {}: {}", names.len(), checkups.len(), list(names)),
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Finding::Build(words) => words.clone(),
            Finding::Forfeit { fault, timed, has_moved } => {
                let is_timed = *timed || fault.reason == Reason::Resigned;
                let when = if is_timed { "" } else { "in an untimed game, where the time left is given as -1, " };
                let never_began = fault.reason == Reason::Timeout && !has_moved;
                let fix = if never_began { "" } else { fix_for(fault.reason) };
                format!("{when}{}{fix}", fault.detail)
            }
            Finding::NeverMoved => {
                "it made no move in any game; end each reply with a line end and flush it, or check with a longer --clock".into()
            }
            Finding::ClockRanOut(clock) => format!(
                "it ran out of a {clock} clock; a tournament's may be longer, but a bot is safe only if it watches the time that it is told"
            ),
            Finding::UntimedCutShort(clock) => format!("its untimed game was cut short after {clock} of thinking"),
            Finding::NotCovered(kinds) => format!(
                "no game came to {}; check again with another --seed or a longer --clock",
                kinds.join(" or ")
            ),
            Finding::SelfTestDidNotRun { test, cause, fix } => format!("{test} failed: {cause}; {fix}"),
            Finding::SelfTestWrong { test, last_line, fix } => {
                format!("{test} failed: it printed {}; {fix}", quote(last_line))
            }
        })
    }
}

/// For the faults whose own sentence gives no way out.
fn fix_for(reason: Reason) -> &'static str {
    match reason {
        Reason::Crash => {
            " Mend what its stderr or a debugger shows, and hand in every file that it opens."
        }
        Reason::Memory => " Make its tables smaller, and free what each search allocates.",
        Reason::Processes => " Start a fixed number of threads, and wait for those that end.",
        Reason::IllegalMove => {
            " Check that it makes both sides' moves on its own board, passes included."
        }
        Reason::Timeout => " Make it stop searching well before the limit.",
        Reason::LaunchFailed | Reason::InitTimeout | Reason::BadReply | Reason::Resigned => "",
    }
}
