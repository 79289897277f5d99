//! Gives a bot that passes the memory limit one more start, under the course's own kind of limit.
//!
//! The course's referee limited address space, and some bots size their tables by asking for less
//! until an allocation succeeds. Here every allocation succeeds, since that limit stops JVMs.

use anyhow::Result;

use super::fault::Fault;
use super::game::play;
use super::launcher::Launcher;
use super::observer::{Event, Notice, Observer};
use super::player::Lineup;
use super::position::Position;
use super::scoresheet::Played;
use crate::model::game::Seat;
use crate::model::spec::{GameSpec, Launch};

/// Plays a game to its result. An error means that the game is void, and nobody's loss.
pub fn referee<P: Position>(
    lineup: impl Fn() -> Result<Lineup<P>>,
    spec: &GameSpec,
    launcher: &mut Launcher,
    observer: &dyn Observer,
) -> Result<Played> {
    let (mut limited, mut tried) = ([false; 2], [false; 2]);
    let mut played = play(lineup()?, spec, limited, launcher, observer)?;
    while let Some(seat) =
        Seat::BOTH.into_iter().find(|&seat| !tried[seat] && is_due(spec, &played, seat))
    {
        (tried[seat], limited[seat]) = (true, true);
        observer.notice(Event::Notice(&Notice::StartingAgain {
            name: spec.players[seat].name.clone(),
        }));
        let again = play(lineup()?, spec, limited, launcher, observer)?;
        match again.faults[seat] {
            // It did not back off, so the first game is the one that says why it lost.
            Some(
                Fault::Memory { .. }
                | Fault::Crash { .. }
                | Fault::InitTimeout
                | Fault::LaunchFailed { .. },
            ) => {
                limited[seat] = false;
            }
            _ => played = again,
        }
    }
    Ok(played)
}

fn is_due(spec: &GameSpec, played: &Played, seat: Seat) -> bool {
    let has_begun = played.record.moves.len() > spec.opening.len();
    // Nobody can be asked to play a game again by hand.
    let can_repeat = match spec.players[seat.other()].launch {
        Launch::Guest(_) => false,
        Launch::Human => !has_begun,
        _ => true,
    };
    let is_program = matches!(spec.players[seat].launch, Launch::Program(_));
    // Without its shared table a bot's workers crash unseen, which would pass for backing off.
    matches!(played.faults[seat], Some(Fault::Memory { is_shared: false, .. }))
        && is_program
        && can_repeat
}
