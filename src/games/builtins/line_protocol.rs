//! The bot's side of the line protocol, in any game.

use std::io::{self, BufRead, Write};
use std::time::Duration;

use anyhow::Result;
use bots::Bot;

use crate::games::GameDefinition;
use crate::model::spec::Rules;
use crate::support::refusal::{refusal, refuse};
use crate::support::text::quote;

/// Answers requests until stdin closes.
pub fn serve<G: GameDefinition>(bot: &mut dyn Bot<G>, seat: &str) -> Result<()> {
    let [first, second] = G::INFO.seats;
    if !G::INFO.seats.iter().any(|name| name.eq_ignore_ascii_case(seat)) {
        refuse!("no side {} in {}; write {first} or {second}", quote(seat), G::INFO.name);
    }
    bot.prepare();
    let mut position = G::start(&Rules::new())?;
    let mut stdout = io::stdout().lock();
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        let reply = respond(bot, &mut position, &String::from_utf8_lossy(&line))
            .map_err(|cause| refusal!("cannot follow {}: {cause}", quote(&line)))?;
        if let Some(reply) = reply {
            writeln!(stdout, "{reply}")?;
        }
    }
    Ok(())
}

fn respond<G: GameDefinition>(
    bot: &mut dyn Bot<G>,
    position: &mut G,
    line: &str,
) -> Result<Option<String>> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] => Ok(None),
        ["start", ref settings @ ..] => {
            let pairs = settings.iter().filter_map(|setting| setting.split_once('='));
            *position = G::start(&pairs.map(|(key, value)| (key.into(), value.into())).collect())?;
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
        _ => refuse!("send `start KEY=VALUE ...`, `play MOVE` or `go MILLISECONDS`"),
    }
}
