//! The bot's side of the line protocol, in any game.

use std::time::Duration;

use anyhow::Result;
use bots::Bot;

use super::{Build, Builtins, GENERAL_OPPONENTS, answer_each};
use crate::games::{GameDefinition, settings};
use crate::model::Rules;
use crate::support::{quote, refuse};

const USAGE: &str = "send `start KEY=VALUE ...`, `play MOVE` or `go MILLISECONDS`";

/// The built-ins of a game that has only its players, which speak this protocol.
pub const fn builtins<G: GameDefinition>(
    players: &'static [(&'static str, Build<G>)],
) -> Builtins<G> {
    Builtins {
        players,
        protocol: serve,
        balanced_openings: None,
        lead_estimator: None,
        lookalikes: None,
        varied_opponents: GENERAL_OPPONENTS,
    }
}

/// Answers requests until stdin closes.
fn serve<G: GameDefinition>(bot: &mut dyn Bot<G>, seat: &str) -> Result<()> {
    let [first, second] = G::info().seats;
    if !G::info().seats.iter().any(|name| name.eq_ignore_ascii_case(seat)) {
        refuse!("no side {} in {}; write {first} or {second}", quote(seat), G::info().name);
    }
    bot.prepare();
    let mut position = G::start(&Rules::new())?;
    answer_each(USAGE, |words| respond(bot, &mut position, words))
}

fn respond<G: GameDefinition>(
    bot: &mut dyn Bot<G>,
    position: &mut G,
    words: &[&str],
) -> Result<Option<String>> {
    match *words {
        [] => Ok(None),
        ["start", ref pairs @ ..] => {
            let mut rules = Rules::new();
            for pair in pairs {
                let Some((key, value)) = pair.split_once('=') else { refuse!("{USAGE}") };
                rules.insert(key.into(), value.into());
            }
            settings::refuse_rules_but(&G::info(), &rules)?;
            *position = G::start(&rules)?;
            Ok(Some("ready".into()))
        }
        ["play" | "go", _] if position.outcome().is_some() => {
            refuse!("the game is over; send `start` for another")
        }
        ["play", played] => match G::parse_move(played).filter(|&read| position.try_play(read)) {
            Some(_) => Ok(None),
            None => refuse!("that move is not legal here; check the moves before it"),
        },
        ["go", millis] if millis.parse::<i64>().is_ok() => {
            let chosen = bot.choose(position, millis.parse().ok().map(Duration::from_millis));
            position.play(chosen);
            Ok(Some(chosen.to_string()))
        }
        _ => refuse!("{USAGE}"),
    }
}
