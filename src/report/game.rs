//! One game in words: its result, its board, its moves and its logs.

use anyhow::Result;
use bots::game::Seat;

use super::table::{Table, table};
use crate::games::AnyGame;
use crate::model::{
    Bytes, Charge, Ending, GameRecord, PlayerRecord, ReadableMs, Reason, readable_ms,
};
use crate::store::{Ledger, Summary};
use crate::support::{capitalised, list, printable, printable_lines};

/// Who won and how, in one line.
pub fn headline(record: &GameRecord) -> String {
    let named =
        |seat: Seat| format!("{} ({})", record.players[seat].name, record.players[seat].seat);
    let score = |seat: Seat| match [seat, seat.other()].map(|seat| record.players[seat].score) {
        [own, others] if own != others || own != 0 => format!(" {own}-{others}"),
        _ => String::new(),
    };
    let [first, second] = Seat::BOTH.map(named);
    printable(&match (record.winner(), record.result.kind, record.result.reason) {
        (Some(winner), _, Some(reason)) => {
            let how = if record.players[winner.other()].withdrawn {
                "was withdrawn"
            } else {
                reason.in_words()
            };
            format!("{} wins: {} {how}.", named(winner), named(winner.other()))
        }
        (Some(winner), ..) if record.ruling.is_some() => {
            format!("{} wins against {}.", named(winner), named(winner.other()))
        }
        (Some(winner), ..) => {
            format!("{} beats {}{}.", named(winner), named(winner.other()), score(winner))
        }
        (None, Ending::Finished, _) if record.ruling.is_some() => {
            format!("{first} and {second} draw.")
        }
        (None, Ending::Finished, _) => format!("{first} and {second} draw{}.", score(Seat::First)),
        (None, ..) => format!("{first} and {second} both forfeit."),
    })
}

/// What follows the headline: the faults, the warnings, and any result that a ruling replaced.
pub fn details(record: &GameRecord) -> Vec<String> {
    let mut details: Vec<_> = record.result.detail.iter().cloned().collect();
    let warnings = record.players.iter().flat_map(|player| &player.warnings);
    details.extend(warnings.map(|warning| format!("Warning: {}", warning.detail)));
    if let Some(ruling) = &record.ruling {
        let played = GameRecord { result: ruling.replaced.clone(), ruling: None, ..record.clone() };
        details.push(format!("As played: {}", headline(&played)));
        details.extend(played.result.detail);
    }
    details
}

fn verdict(record: &GameRecord) -> String {
    let details = details(record).into_iter().map(|detail| printable(&detail));
    [headline(record)].into_iter().chain(details).collect::<Vec<_>>().join("\n")
}

/// The final board, what each side used, and the verdict. `shows_waiting` adds the time for which
/// other programs kept each bot from running.
fn summary(game: &dyn AnyGame, record: &GameRecord, shows_waiting: bool) -> Result<String> {
    let board = game.draw(record.so_far(), false)?;
    Ok([board, usage(record, shows_waiting), verdict(record)].join("\n\n"))
}

fn usage(record: &GameRecord, shows_waiting: bool) -> String {
    let measured = |ms: Option<f64>| ms.map_or("-".into(), readable_ms);
    let row = |player: &PlayerRecord| {
        let clock = record.limits.clock.map(|clock| format!(" of {clock}")).unwrap_or_default();
        let increment = record.limits.increment.map(|more| format!("+{more}")).unwrap_or_default();
        vec![
            capitalised(&player.seat),
            player.name.clone(),
            format!("{}{clock}{increment}", readable_ms(player.time_ms)),
            measured(player.cpu_ms),
            readable_ms(player.init_ms),
            Bytes(player.peak_memory_bytes).to_string(),
        ]
    };
    let headings = ["<", "<Name", "Time used", "CPU", "Start-up", "Memory"];
    let figures = table(&headings, record.players.iter().map(row));
    match record.players.each_ref().map(|player| player.starved_ms) {
        [None, None] => figures,
        _ if !shows_waiting => figures,
        waits => {
            let [first, second] = record.players.each_ref().map(|one| capitalised(&one.seat));
            let [one, other] = waits.map(measured);
            format!(
                "{figures}\nKept waiting by other programs, and not charged: {first} {one}, {second} {other}."
            )
        }
    }
}

/// The summary, and the end of the stderr of each bot that crashed.
pub fn result(game: &dyn AnyGame, record: &GameRecord) -> Result<String> {
    // A board and a table of times would only come between a compiler's errors and the verdict.
    let never_began = record.result.reason == Some(Reason::LaunchFailed);
    let mut parts = vec![if never_began {
        verdict(record)
    } else {
        summary(game, record, record.is_starved())?
    }];
    for player in &record.players {
        let tail = player.stderr_tail.as_deref().unwrap_or_default();
        parts.extend(log(player, "The end of the stderr", tail));
    }
    Ok(parts.join("\n\n"))
}

fn log(player: &PlayerRecord, title: &str, text: &str) -> Option<String> {
    // The margin keeps a bot's lines from passing for ours.
    let lines: Vec<_> = printable_lines(text).lines().map(|line| format!("  | {line}")).collect();
    (!lines.is_empty())
        .then(|| format!("{title} of {}:\n{}", printable(&player.name), lines.join("\n")))
}

/// Everything that is recorded about a game. An empty log is left out.
pub fn in_full(game: &dyn AnyGame, record: &GameRecord, logs: &[String; 2]) -> Result<String> {
    let mut facts =
        vec![format!("Game {}, seed {}, played on {}", record.id, record.seed, record.host)];
    facts.extend(record.players.iter().map(|player| {
        format!("{} is {}, build {}", capitalised(&player.seat), player.name, player.build)
    }));
    if record.limits.charge == Charge::Cpu {
        facts.push("The clocks counted processor time".into());
    }
    for player in record.players.iter().filter(|player| player.address_space_limited) {
        facts.push(format!(
            "{} passed the memory limit at first, and played this game under ulimit -v",
            player.name
        ));
    }
    if !record.not_enforced.is_empty() {
        facts.push(format!("Not enforced: {}", list(&record.not_enforced)));
    }
    let mut parts = vec![facts.iter().map(|fact| printable(fact)).collect::<Vec<_>>().join("\n")];
    if !record.moves.is_empty() {
        parts.push(moves(game, record)?);
    }
    parts.push(summary(game, record, true)?);
    for (player, text) in record.players.iter().zip(logs) {
        parts.extend(log(player, "The stderr", text));
    }
    Ok(parts.join("\n\n"))
}

/// A stored game in full, and the results that it had before any rerun.
pub fn with_history(ledger: &Ledger, game: &Summary) -> Result<String> {
    let stored = ledger.load(game)?;
    let mut parts =
        vec![in_full(ledger.game().as_ref(), &stored.record, &ledger.folder().logs(&stored.logs))?];
    let tournament = ledger.tournament();
    if game.play != tournament.current_play(&game.id, game.fixture) {
        parts.push("This play no longer counts, and the game has not been played since.".into());
    }
    if let Some(rerun) = game.play.rerun.and_then(|at| tournament.game_reruns.get(at)) {
        parts.push(printable(&format!("This play is a rerun: {}", rerun.reason)));
    }
    let is_other_play = |other: &&Summary| other.id == game.id && other.play != game.play;
    for other in ledger.replaced().iter().filter(is_other_play) {
        let when = if tournament.is_undone(other.fixture, other.play) {
            "In a rerun that was undone"
        } else {
            "Before a rerun"
        };
        parts.push(format!("{when}: {}", headline(&ledger.load(other)?.record)));
    }
    Ok(parts.join("\n\n"))
}

fn moves(game: &dyn AnyGame, record: &GameRecord) -> Result<String> {
    let (mut used, mut made) = ([0.0; 2], [0; 2]);
    let sides = record.players.each_ref().map(|player| capitalised(&player.seat));
    let mut table = Table::new(&["#", "<Side", "<Move", "Took", "Clock"]);
    for (ply, (played, seat)) in record.moves.iter().zip(game.movers(record.so_far())?).enumerate()
    {
        used[seat] += played.ms;
        made[seat] += 1;
        table.add_figure(ply + 1);
        table.add_text(&sides[seat]);
        table.add_text(played.private.as_ref().unwrap_or(&played.notation));
        if ply < record.opening_plies {
            table.add_text("opening");
        } else {
            table.add_figure(ReadableMs(played.ms));
        }
        match record.limits.clock_after(made[seat]) {
            Some(clock) => table.add_figure(ReadableMs(clock.0 as f64 - used[seat])),
            None => table.add_text("-"),
        }
    }
    Ok(table.finish())
}

/// A line for each game, with the id that `show` takes.
pub fn index(ledger: &Ledger, games: &[&Summary]) -> String {
    let row = |game: &&Summary| {
        let [first, second] = game
            .fixture
            .seats()
            .map(|entrant| ledger.tournament().entrants[entrant].name().to_owned());
        let [one, other] = ledger.results()[&game.fixture]
            .half_points
            .map(|half_points| f64::from(half_points) / 2.0);
        let how = match (ledger.ruling(game), game.reason) {
            (Some(_), _) => "by a ruling".into(),
            (None, Some(reason)) => format!("forfeit: {}", reason.in_words()),
            (None, None) => format!("{}-{}", game.board[0], game.board[1]),
        };
        vec![game.id.clone(), first, second, format!("{one}-{other}"), how]
    };
    let [first, second] =
        ledger.game().info().seats.each_ref().map(|seat| format!("<{}", capitalised(seat)));
    table(&["<Game", &first, &second, "<Result", "<How"], games.iter().map(row))
}
