//! Plays one short game with a new build, before any that counts, to learn its [`Habits`].
//!
//! CS2's referee limited address space, and some bots size their tables by asking for less until an
//! allocation succeeds. Here there is no such limit by default, since it stops JVMs. A rehearsal
//! settles whether a build needs the limit, so that no real game has to be replayed for it.

use anyhow::Result;
use bots::game::Seat;

use crate::entrants::build::builtin_build;
use crate::model::{Charge, Contestant, GameSpec, Habits, Launch, Limits, Millis};
use crate::process::ABILITIES;
use crate::referee::fault::Fault;
use crate::referee::{Played, Purpose, Unobserved};
use crate::runner::setup::Setup;

/// This is long enough for a bot to fill its tables. Running out of it costs the bot nothing.
const CLOCK: Millis = Millis::seconds(2);
const OPPONENT: &str = "SimplePlayer";

pub struct Rehearsal {
    pub habits: Habits,
    /// A path that the bot looked for, which the host has and the sandbox does not show.
    pub outside_path: Option<String>,
    /// The built-in player that the bot ran as one of its processes, if it did.
    pub builtin: Option<String>,
}

pub fn rehearse(setup: &Setup, bot: &Contestant) -> Result<Rehearsal> {
    let mut played = play(setup, bot, false)?;
    let mut limits_address_space = false;
    // Shared memory is left out: if a bot's shared table cannot be made, its workers crash unseen,
    // and it would seem to have sized itself.
    if matches!(played.faults[Seat::First], Some(Fault::Memory { is_shared: false, .. }))
        && ABILITIES.limits_address_space
    {
        played = play(setup, bot, true)?;
        // A bot that still fails gets no limit, so that its forfeits name memory and not a crash.
        limits_address_space = played.was_ready[Seat::First]
            && !matches!(
                played.faults[Seat::First],
                Some(Fault::Memory { .. } | Fault::Crash { .. })
            );
    }
    let outside_path = played.traces[Seat::First].outside_path.take();
    let has_failed = !played.was_ready[Seat::First]
        || matches!(played.faults[Seat::First], Some(Fault::Crash { .. } | Fault::BadReply { .. }));
    let needs_watching = has_failed || outside_path.is_some();
    let builtin = played.traces[Seat::First].command_lines.iter().find_map(|words| {
        let after_command = words.get(2..).filter(|_| words[1] == "bot")?;
        after_command.iter().find_map(|word| setup.settings.game.builtins().canonical(word).ok())
    });
    let habits = Habits { limits_address_space, needs_watching, pace: None };
    Ok(Rehearsal { habits, outside_path, builtin })
}

fn play(setup: &Setup, bot: &Contestant, limits_address_space: bool) -> Result<Played> {
    let mut bot = bot.clone();
    bot.launch.set_habits(Some(Habits { limits_address_space, needs_watching: true, pace: None }));
    short_game(setup, bot, CLOCK)
}

/// Plays a practice game on a clock so short that the bot may well run out of it.
pub fn short_game(setup: &Setup, bot: Contestant, clock: Millis) -> Result<Played> {
    let mut spec = practice_game(setup, bot)?;
    spec.limits =
        Limits { clock: Some(clock), increment: None, charge: Charge::Wall, ..spec.limits };
    play_practice(setup, &spec)
}

/// A game that counts for nothing, in which the bot has the first seat.
pub(super) fn practice_game(setup: &Setup, bot: Contestant) -> Result<GameSpec> {
    let (name, launch) = (OPPONENT.into(), Launch::Builtin(OPPONENT.into()));
    let opponent = match setup.settings.game.why_cannot_play(OPPONENT)? {
        None => Contestant { name, build: builtin_build(), launch },
        Some(_) => Contestant { name, ..bot.clone() },
    };
    let mut spec = setup.game_spec("rehearsal".into(), [bot, opponent], Vec::new());
    // The real seed stays secret.
    spec.seed = 0;
    Ok(spec)
}

pub(super) fn play_practice(setup: &Setup, spec: &GameSpec) -> Result<Played> {
    setup.settings.game.play(spec, &mut setup.launcher(Vec::new(), Purpose::Rehearsal), &Unobserved)
}
