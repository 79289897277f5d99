//! A player gives a move or a fault, never a verdict. Each wire protocol is one.

use std::time::Duration;

use crate::fault::Fault;
use crate::game::{Game, Seat};

/// Why a player gives no move.
#[derive(Debug)]
pub enum Stop {
    Fault(Fault),
    /// The other side broke a limit, or died, while this one was thinking.
    OpponentFault(Fault),
    /// The referee or the host failed. The game is void, and counts against nobody.
    Void(anyhow::Error),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Fault(fault)
    }
}

impl From<anyhow::Error> for Stop {
    fn from(cause: anyhow::Error) -> Stop {
        Stop::Void(cause)
    }
}

/// A player's way to its bot. Whatever waits here does so under the referee's clock and limits.
pub trait Wire {
    /// Writes one or more lines, and adds the last line end.
    fn send(&mut self, lines: &str) -> Result<(), Stop>;

    /// The next line, without its end.
    fn read_line(&mut self) -> Result<Vec<u8>, Stop>;

    /// The next line that is not blank.
    fn read_reply(&mut self) -> Result<Vec<u8>, Stop> {
        loop {
            let line = self.read_line()?;
            if !line.trim_ascii().is_empty() {
                return Ok(line);
            }
        }
    }

    /// Shows a person the prompt and waits for an answer. `None` if the person has left.
    fn ask_person(&mut self, prompt: &str) -> Result<Option<String>, Stop>;
}

/// What a player knows when it starts, and at each of its turns.
pub struct Situation<'a, G: Game> {
    pub seat: Seat,
    pub position: &'a G,
    /// Every move so far. At the start these are the opening's.
    pub history: &'a [G::Move],
    /// The time that it may take: what is on its clock or, if less, the limit on a move.
    pub time_left: Option<Duration>,
}

pub trait Player<G: Game> {
    /// What to add to the bot's command line.
    fn arguments(&self, _seat: Seat) -> Vec<String> {
        Vec::new()
    }

    /// Returns when the bot is ready.
    fn start(&mut self, wire: &mut dyn Wire, now: &Situation<G>) -> Result<(), Stop>;

    /// The move need not be legal: judging it is the referee's job.
    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<G>) -> Result<G::Move, Stop>;
}

/// The fault of playing something that is not among the legal moves.
pub fn illegal<G: Game>(position: &G, played: String) -> Fault {
    let legal = position.legal_moves().iter().map(ToString::to_string).collect();
    Fault::IllegalMove { played, legal }
}
