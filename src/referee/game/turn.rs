//! One turn: asks whoever is to move, and has the rules judge the replies.

use anyhow::{Context, Result, bail};
use arrayvec::ArrayVec;
use bots::game::Seat;

use super::GameInPlay;
use crate::model::{MoveRecord, Turn, as_ms};
use crate::process::Spent;
use crate::referee::allowance::Allowance;
use crate::referee::fault::Moment;
use crate::referee::observer::{GameEvent, Notice};
use crate::referee::player::{Situation, Stop};
use crate::referee::position::{Advance, Position, TimesLeft};
use crate::referee::timed_wire::TimedWire;

/// Each seat's reply. A reply is `None` if the seat committed a fault.
type Replies<P> = ArrayVec<(Seat, Option<<P as Position>::Reply>), 2>;

impl<P: Position> GameInPlay<'_, P> {
    fn times_left(&self) -> TimesLeft {
        Seat::BOTH.map(|seat| self.time_to_tell(seat))
    }

    pub(super) fn force_opening(&mut self) -> Result<()> {
        for seat in Seat::BOTH.into_iter().filter(|&seat| self.spec.is_person(seat)) {
            self.lineup.position.seat_person(seat);
        }
        self.lineup.position.begin(self.times_left())?;
        for notation in &self.spec.opening {
            let position = &self.lineup.position;
            let forced = position.asked().first().copied().zip(position.forced(notation));
            let (seat, forced) = forced.context("the opening is not legal")?;
            self.sheet.sides[seat].moves += 1;
            let replies = Replies::<P>::from_iter([(seat, Some(forced))]);
            match self.lineup.position.advance(&replies, self.times_left())? {
                Advance::Moved(moves) => self.write_moves(replies, moves),
                Advance::Refused(_) => bail!("the opening is not legal"),
            }
        }
        Ok(())
    }

    /// Seats that move at once are asked in turn, and nothing is shown until both have answered.
    pub(super) fn take_turn(&mut self) -> Result<()> {
        let first = self.sheet.moves.len();
        let mut replies = Replies::<P>::new();
        let mut unasked = [false; 2];
        for seat in self.lineup.position.asked() {
            // A bot that broke a limit while its opponent was thinking is not asked.
            if self.sheet.sides[seat].fault.is_none() {
                replies.push((seat, self.ask(seat, &mut unasked[seat])?));
            }
        }
        while !self.sheet.has_fault() {
            match self.lineup.position.advance(&replies, self.times_left())? {
                Advance::Moved(moves) => {
                    let seats: ArrayVec<_, 2> = replies.iter().map(|(seat, _)| *seat).collect();
                    self.write_moves(replies, moves);
                    for (seat, played) in seats.into_iter().zip(&self.sheet.moves[first..]) {
                        self.bots.observer.notice(GameEvent::Moved { seat, played });
                    }
                    break;
                }
                Advance::Refused(faults) => {
                    for (seat, fault) in faults {
                        if let Some((_, reply)) = replies.iter_mut().find(|(own, _)| *own == seat) {
                            *reply = None;
                        }
                        self.warn_or_blame(seat, fault.into(), unasked[seat])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Sets `unasked` if the bot sent its reply before it had read the request.
    fn ask(&mut self, seat: Seat, unasked: &mut bool) -> Result<Option<P::Reply>> {
        let position = &self.lineup.position;
        let is_warm_up = position.is_warm_up(seat) && !self.spec.is_person(seat);
        let allowance = if is_warm_up {
            Some(Allowance::to_get_ready(&self.spec.limits))
        } else {
            self.sheet.move_allowance(seat)
        };
        self.bots.observer.notice(GameEvent::Notice(&Notice::Turn(Turn {
            seat: seat as usize,
            is_on_clock: !is_warm_up,
            used_ms: self.sheet.used().map(as_ms),
            moves_made: self.sheet.sides.each_ref().map(|side| side.moves),
        })));
        let now = situation!(self, seat);
        let opponent_is_needed = || position.opponent_moves_next();

        let mut wire = TimedWire::begin(&mut self.bots, seat, allowance, &opponent_is_needed)?;
        let chosen = self.lineup.players[seat].choose(&mut wire, &now);
        let chosen = chosen.and_then(|reply| {
            position.fault_in(&reply).map_or(Ok(reply), |fault| Err(fault.into()))
        });
        let (chosen, spent) = wire.finish(chosen);
        *unasked = wire.reply_came_unasked(chosen.is_err());
        self.bots.has_replied[seat] |= chosen.is_ok();
        self.freeze(seat);

        if is_warm_up {
            self.sheet.sides[seat].init += spent.alone();
        }
        self.sheet.write_turn(seat, if is_warm_up { Spent::none_of(&spent) } else { spent });
        self.sheet.sides[seat].moves += 1;
        match chosen {
            Ok(reply) => Ok(Some(reply)),
            Err(stop) => self.warn_or_blame(seat, stop, *unasked).map(|()| None),
        }
    }

    fn warn_or_blame(&mut self, seat: Seat, stop: Stop, unasked: bool) -> Result<()> {
        let moment = Moment::Move { number: self.sheet.moves.len() + 1, unasked };
        let side = &mut self.sheet.sides[seat];
        match stop {
            Stop::Fault(fault)
                if fault.is_excusable() && side.warnings.len() < self.lineup.warnings =>
            {
                let (name, how) = (&self.spec.players[seat].name, fault.reason().in_words());
                let text =
                    format!("{name} {how}. That is a warning, and the rules move in its place.");
                self.bots.observer.notice(GameEvent::Notice(&Notice::Excused(text)));
                side.warnings.push((fault, moment, side.last_turn));
                Ok(())
            }
            stop => self.blame(seat, stop, moment),
        }
    }

    fn write_moves(&mut self, replies: Replies<P>, moves: Vec<MoveRecord>) {
        for ((seat, reply), played) in replies.into_iter().zip(moves) {
            self.sheet.write_move(seat, played);
            self.history.extend(reply);
        }
    }
}
