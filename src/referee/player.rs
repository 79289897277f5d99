//! [`Player`], which each protocol implements, and the [`Wire`] through which it talks to a bot. A
//! player returns a move or a fault, and leaves the verdict to the referee.

use std::os::fd::BorrowedFd;
use std::time::Duration;

use bots::game::Seat;

use super::fault::Fault;
use super::line_buffer::skip_blank_lines;
use super::observer::Notice;
use super::position::Position;
pub use super::position::{against_the_rules, illegal};
use crate::model::Limits;
use crate::process::{Channel, Endpoint};

/// How long to wait for a bot's exit status after it has closed its pipe or socket.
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

    /// The next line, without its end or any white space before that.
    fn read_line(&mut self) -> Result<Vec<u8>, Stop>;

    /// Makes CR alone end a line too, as some protocols allow.
    fn end_lines_at_carriage_returns(&mut self);

    /// The next line that is not blank.
    fn read_reply(&mut self) -> Result<Vec<u8>, Stop> {
        skip_blank_lines(|| self.read_line())
    }

    /// Waits until `source` can be read, or for at most `time`. If the bot has already ended, this
    /// returns a crash, so the caller must look for its reply first.
    fn wait_for(&mut self, source: Option<BorrowedFd>, time: Duration) -> Result<(), Stop>;

    /// Lets the bot run off the clock for this long, or until it ends.
    fn rest(&mut self, time: Duration) -> Result<(), Stop>;

    /// Tells whoever is watching the game.
    fn notify(&self, notice: Notice);

    /// Shows a person the prompt and waits for an answer. `None` if the person has left.
    fn ask_person(&mut self, prompt: &str) -> Result<Option<String>, Stop>;
}

/// What a player knows when it starts, and at each of its turns.
pub struct Situation<'a, P: Position> {
    pub seat: Seat,
    pub position: &'a P,
    /// Every move so far. At the start these are the opening's.
    pub history: &'a [P::Reply],
    /// The time allowed for the next move: what is on the clock or, if less, the limit on a move.
    pub time_left: Option<Duration>,
    pub clock_left: Option<Duration>,
    /// The entrants' names, or each player's [`Player::alias`] once it is ready.
    pub names: &'a [String; 2],
    /// What each side's moves have taken.
    pub used: [Duration; 2],
    pub limits: &'a Limits,
}

impl<P: Position> Situation<'_, P> {
    /// The time left as protocols send it: -1 if untimed, and never 0, which some bots read as -1.
    pub fn millis_left(&self) -> i64 {
        self.time_left.map_or(-1, |left| left.as_millis().max(1) as i64)
    }
}

/// The seat that forfeited, or `None` if the game was played out. If both did, this is the first.
pub type Forfeit<'a> = Option<(Seat, &'a Fault)>;

/// The starting position and the players of one game.
pub struct Lineup<P: Position> {
    pub game: String,
    pub seat_names: [String; 2],
    pub position: P,
    pub players: [Box<dyn Player<P>>; 2],
    /// How many of each player's faults are excused before one is a forfeit.
    pub warnings: usize,
}

/// The referee's side of one protocol, toward one bot.
pub trait Player<P: Position> {
    /// Whether a built-in that plays through this player needs a process.
    fn is_launched(&self) -> bool {
        true
    }

    /// What to add to the bot's environment.
    fn environment(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// What to add to the bot's command line.
    fn arguments(&self, _seat: Seat) -> Vec<String> {
        Vec::new()
    }

    fn channel(&self) -> Channel {
        Channel::Pipes
    }

    /// Receives the referee's end of a socket or folder, just before the bot is launched.
    fn take_endpoint(&mut self, _endpoint: Endpoint, _now: &Situation<P>) -> Result<(), Stop> {
        Ok(())
    }

    /// Returns when the bot is ready.
    fn start(&mut self, _wire: &mut dyn Wire, _now: &Situation<P>) -> Result<(), Stop> {
        Ok(())
    }

    /// The name that a ready bot goes by in its protocol.
    fn alias(&self) -> Option<String> {
        None
    }

    /// Called for both seats before every turn. No clock runs, so this must not wait for a reply.
    fn follow(&mut self, _wire: &mut dyn Wire, _now: &Situation<P>) -> Result<(), Stop> {
        Ok(())
    }

    /// Whether the game can go on only with a new process and another call of [`Player::start`].
    fn needs_relaunch(&self, _history: &[P::Reply]) -> bool {
        false
    }

    /// The move need not be legal: judging it is the referee's job.
    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<P>) -> Result<P::Reply, Stop>;

    /// Tells a ready bot that the game is over. A fault here changes nothing.
    fn finish(&mut self, _: &mut dyn Wire, _: &Situation<P>, _: Forfeit) -> Result<(), Stop> {
        Ok(())
    }

    /// Advice on a fault, where this protocol has something better than the general advice.
    fn advice(&self, _fault: &Fault) -> Option<String> {
        None
    }
}

/// The fault for a closed connection. It waits for the bot's exit status, which explains more.
pub fn disconnection_fault(wire: &mut dyn Wire) -> Stop {
    let ended = wire.rest(EXIT_PATIENCE).and_then(|()| wire.wait_for(None, Duration::ZERO));
    ended
        .err()
        .unwrap_or(Fault::Crash { how: "closed its connection".into(), is_quoted: false }.into())
}
