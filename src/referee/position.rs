//! A game's rules as the game loop needs them, whether they are compiled in or another program.

use std::time::Duration;

use anyhow::{Context, Result};
use arrayvec::ArrayVec;
use bots::game::{Game, Outcome, Seat};

use super::fault::Fault;
use crate::model::{CustomRecord, MoveRecord};

/// The time that each seat may take over its next move. `None` if it is untimed.
pub type TimesLeft = [Option<Duration>; 2];

/// An error from any method is the host's, and voids the game.
pub trait Position {
    /// What a player answers. It need not be legal.
    type Reply;

    /// Says, before [`Position::begin`], that a person plays in this seat.
    fn seat_person(&mut self, _seat: Seat) {}

    fn begin(&mut self, _times: TimesLeft) -> Result<()> {
        Ok(())
    }

    /// The seats that must move now: one, or both if they move at once, or none after the end.
    fn asked(&self) -> ArrayVec<Seat, 2>;

    /// Whether this seat's question is part of getting ready, and so is off its clock.
    fn is_warm_up(&self, _seat: Seat) -> bool {
        false
    }

    /// Turns a move of the opening into a reply. `None` if the move cannot be played here.
    fn forced(&self, notation: &str) -> Option<Self::Reply>;

    /// The fault in a reply, for rules that can tell it without a call of [`Position::advance`].
    fn fault_in(&self, _reply: &Self::Reply) -> Option<Fault> {
        None
    }

    /// Plays a reply from each seat that was asked. For a `None` the rules choose that seat's move.
    fn advance(
        &mut self,
        replies: &[(Seat, Option<Self::Reply>)],
        times: TimesLeft,
    ) -> Result<Advance>;

    /// Whether the side that is waiting will be asked again, whatever the mover plays.
    fn opponent_moves_next(&self) -> bool {
        false
    }

    /// The outcome, which is `None` while the game goes on, and the scores.
    fn standing(&self) -> (Option<Outcome>, [i32; 2]);

    /// What a custom game adds to the game's record.
    fn custom_record(&self) -> Option<CustomRecord> {
        None
    }
}

pub enum Advance {
    /// The replies were played. There is a move for each, still without its time.
    Moved(Vec<MoveRecord>),
    /// The replies of these seats are illegal, and the position has not changed.
    Refused(Vec<(Seat, Fault)>),
}

impl<G: Game> Position for G {
    type Reply = G::Move;

    fn asked(&self) -> ArrayVec<Seat, 2> {
        self.outcome().is_none().then(|| self.to_move()).into_iter().collect()
    }

    fn forced(&self, notation: &str) -> Option<G::Move> {
        G::parse_move(notation).filter(|&forced| self.is_legal(forced))
    }

    fn fault_in(&self, &tried: &G::Move) -> Option<Fault> {
        (!self.is_legal(tried)).then(|| against_the_rules(self, tried, tried.to_string()))
    }

    fn advance(&mut self, replies: &[(Seat, Option<G::Move>)], _: TimesLeft) -> Result<Advance> {
        let legal = replies[0].1.context("this game excuses no fault")?;
        self.play(legal);
        Ok(Advance::Moved(vec![MoveRecord::of(legal)]))
    }

    fn opponent_moves_next(&self) -> bool {
        self.legal_moves().into_iter().all(|legal| {
            let mut next = self.clone();
            next.play(legal);
            next.outcome().is_none() && next.to_move() != self.to_move()
        })
    }

    fn standing(&self) -> (Option<Outcome>, [i32; 2]) {
        (self.outcome(), self.scores())
    }
}

/// The fault for a reply that the game's notation cannot express, such as a square off the board.
pub fn illegal<G: Game>(position: &G, played: String) -> Fault {
    Fault::IllegalMove { played, notation: None, objection: None, legal: notations(position) }
}

/// The fault for a well-formed move that breaks a rule. `played` is how to show the move.
pub fn against_the_rules<G: Game>(position: &G, tried: G::Move, played: String) -> Fault {
    Fault::IllegalMove {
        played,
        notation: Some(tried.to_string()),
        objection: position.objection(tried).map(String::from),
        legal: notations(position),
    }
}

fn notations<G: Game>(position: &G) -> Vec<String> {
    position.legal_moves().iter().map(ToString::to_string).collect()
}
