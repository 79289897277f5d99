//! The trait that each bot protocol implements. It gives a move or a fault, never a verdict.

use std::os::fd::BorrowedFd;
use std::time::Duration;

use super::observer::Notice;
use crate::model::game::{Game, Seat};
use crate::model::spec::Limits;
use crate::process::{Channel, Endpoint};
use crate::referee::fault::Fault;

/// How long after closing its pipe or socket a bot may take to exit, so that we can say how it did.
pub const EXIT_PATIENCE: Duration = Duration::from_millis(500);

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

/// Line I/O with a bot. Every wait here runs its clock and checks its limits.
pub trait Wire {
    /// Writes one or more lines, and adds the last line end.
    fn send(&mut self, lines: &str) -> Result<(), Stop>;

    /// The next line, without its end.
    fn read_line(&mut self) -> Result<Vec<u8>, Stop>;

    /// For a protocol in which CR alone may end a line.
    fn end_lines_at_carriage_returns(&mut self);

    /// The next line that is not blank.
    fn read_reply(&mut self) -> Result<Vec<u8>, Stop> {
        loop {
            let line = self.read_line()?;
            if !line.trim_ascii().is_empty() {
                return Ok(line);
            }
        }
    }

    /// Waits until `source` can be read, or for at most `time`. It is a crash if the bot had ended
    /// before the call, so look for its reply first.
    fn wait_for(&mut self, source: Option<BorrowedFd>, time: Duration) -> Result<(), Stop>;

    /// Lets the bot run off the clock for this long, or until it ends.
    fn rest(&mut self, time: Duration) -> Result<(), Stop>;

    /// Tells whoever is watching the game.
    fn notify(&self, notice: Notice);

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
    pub clock_left: Option<Duration>,
    /// The entrants' names, or each player's [`Player::alias`] once it is ready.
    pub names: &'a [String; 2],
    /// What each side's moves have taken.
    pub used: [Duration; 2],
    pub limits: &'a Limits,
}

impl<G: Game> Situation<'_, G> {
    /// -1 if untimed. Never 0, which some bots take for that.
    pub fn millis_left(&self) -> i64 {
        self.time_left.map_or(-1, |left| left.as_millis().max(1) as i64)
    }
}

/// How a game has ended.
#[derive(Clone, Copy)]
pub enum Finale<'a> {
    PlayedOut,
    /// This seat forfeited. If both did, it is the first.
    Forfeit(Seat, &'a Fault),
}

/// The starting position and the players of one game.
pub struct Lineup<G: Game> {
    pub game: &'static str,
    pub seat_names: [&'static str; 2],
    pub position: G,
    pub players: [Box<dyn Player<G>>; 2],
}

/// The referee's side of one protocol, toward one bot.
pub trait Player<G: Game> {
    /// What to add to the bot's command line.
    fn arguments(&self, _seat: Seat) -> Vec<String> {
        Vec::new()
    }

    fn channel(&self) -> Channel {
        Channel::Pipes
    }

    /// Takes the referee's end of any channel but pipes, just before the bot is launched.
    fn take_endpoint(&mut self, _endpoint: Endpoint, _now: &Situation<G>) -> Result<(), Stop> {
        Ok(())
    }

    /// Returns when the bot is ready.
    fn start(&mut self, wire: &mut dyn Wire, now: &Situation<G>) -> Result<(), Stop>;

    /// The name that a ready bot goes by in its protocol.
    fn alias(&self) -> Option<String> {
        None
    }

    /// Called before every turn, whoever's it is. No clock runs, so it must not wait for a reply.
    fn follow(&mut self, _wire: &mut dyn Wire, _now: &Situation<G>) -> Result<(), Stop> {
        Ok(())
    }

    /// Whether only a new process, and another [`Player::start`], can take up the game from here.
    fn needs_relaunch(&self, _history: &[G::Move]) -> bool {
        false
    }

    /// The move need not be legal: judging it is the referee's job.
    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<G>) -> Result<G::Move, Stop>;

    /// Tells a ready bot that the game is over. A fault here changes nothing.
    fn finish(&mut self, _: &mut dyn Wire, _: &Situation<G>, _: Finale) -> Result<(), Stop> {
        Ok(())
    }

    /// Advice on a fault, where this protocol has something better than the general advice.
    fn advice(&self, _fault: &Fault) -> Option<String> {
        None
    }
}

/// The fault of playing something that is not among the legal moves.
pub fn illegal<G: Game>(position: &G, played: String) -> Fault {
    Fault::IllegalMove { played, objection: None, legal: notations(position) }
}

/// The same for a move that the notation can hold. `played` is how to show it.
pub fn against_the_rules<G: Game>(position: &G, tried: G::Move, played: String) -> Fault {
    Fault::IllegalMove { played, objection: position.objection(tried), legal: notations(position) }
}

fn notations<G: Game>(position: &G) -> Vec<String> {
    position.legal_moves().iter().map(ToString::to_string).collect()
}
