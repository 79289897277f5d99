//! Runs one game. It alone owns the clocks and gives the verdict.

mod bot;
mod human;
mod observer;
mod scoresheet;
mod venue;
mod vigil;

use std::time::Duration;

use anyhow::{Context, Result};

use self::bot::Bot;
use self::scoresheet::Scoresheet;
use self::vigil::{Table, Vigil};
use crate::fault::{Fault, Moment};
use crate::game::{Game, Seat};
use crate::player::{Player, Situation, Stop, illegal};
use crate::process::HostWatch;
use crate::record::GameRecord;
use crate::spec::GameSpec;

pub use human::Human;
pub use observer::{Answer, Event, Observer, Unobserved};
pub use venue::{Conditions, Venue};

/// A game with a result, and both bots' stderr.
pub struct Played {
    pub record: GameRecord,
    pub logs: [String; 2],
    pub faults: [Option<Fault>; 2],
}

/// What a game's folder supplies for one game of it.
pub struct Setup<G: Game> {
    pub game: &'static str,
    pub seat_names: [&'static str; 2],
    pub position: G,
    pub players: [Box<dyn Player<G>>; 2],
}

/// Plays a game to its result. An error means that the game is void, and nobody's loss.
pub fn referee<G: Game>(
    setup: Setup<G>,
    spec: &GameSpec,
    venue: &mut Venue,
    observer: &dyn Observer,
) -> Result<Played> {
    let host = HostWatch::begin();
    let (table, sheet) = (Table::new(spec.limits.memory, observer), Scoresheet::new(spec));
    let mut game = Refereed { setup, spec, venue, table, sheet, history: Vec::new() };
    game.force_opening()?;
    observer.notice(Event::Started { spec });
    if game.is_on() {
        // The second starts even if the first has failed: both failing is a result of its own.
        for seat in Seat::BOTH {
            game.start(seat)?;
        }
    }
    while game.is_on() && !game.venue.conditions.stop_when_ready {
        game.take_turn()?;
    }
    game.dismiss_bots(&host)?;
    Ok(game.sheet.close(&game.setup, game.venue.conditions.not_enforced()))
}

struct Refereed<'a, G: Game> {
    setup: Setup<G>,
    spec: &'a GameSpec,
    venue: &'a mut Venue,
    table: Table<'a>,
    sheet: Scoresheet<'a>,
    history: Vec<G::Move>,
}

impl<G: Game> Refereed<'_, G> {
    fn is_on(&self) -> bool {
        !self.sheet.has_fault() && self.setup.position.outcome().is_none()
    }

    fn force_opening(&mut self) -> Result<()> {
        for notation in &self.spec.opening {
            let forced =
                G::parse_move(notation).filter(|&forced| self.setup.position.is_legal(forced));
            self.make_move(forced.context("the opening is not legal")?, Duration::ZERO);
        }
        Ok(())
    }

    fn make_move(&mut self, legal: G::Move, took: Duration) {
        self.setup.position.play(legal);
        self.history.push(legal);
        self.sheet.write_move(legal.to_string(), took);
    }

    fn start(&mut self, seat: Seat) -> Result<()> {
        match self.venue.launch(self.spec, seat, self.setup.players[seat].arguments(seat))? {
            Ok(running) => self.table.bots[seat] = running.map(Bot::new),
            Err(cause) => {
                return self.blame(seat, Fault::LaunchFailed { cause }.into(), Moment::Starting);
            }
        }
        let time_left = self.time_to_tell(seat);
        let now =
            Situation { seat, position: &self.setup.position, history: &self.history, time_left };
        let mut vigil =
            Vigil::begin(&mut self.table, seat, Some(self.sheet.init_allowance()), &|| false);
        let ready = self.setup.players[seat].start(&mut vigil, &now);
        self.sheet.sides[seat].init = vigil.elapsed();
        self.freeze(seat);
        ready.or_else(|stop| self.blame(seat, stop, Moment::Starting))
    }

    fn take_turn(&mut self) -> Result<()> {
        let position = &self.setup.position;
        let seat = position.to_move();
        let allowance = self.sheet.move_allowance(seat);
        let time_left = self.time_to_tell(seat);
        let now = Situation { seat, position, history: &self.history, time_left };
        let opponent_is_needed = || opponent_moves_next(position);

        let mut vigil = Vigil::begin(&mut self.table, seat, allowance, &opponent_is_needed);
        let chosen = match self.setup.players[seat].choose(&mut vigil, &now) {
            Ok(chosen) if !position.is_legal(chosen) => {
                Err(illegal(position, chosen.to_string()).into())
            }
            chosen => chosen,
        };
        let (took, unasked) = (vigil.elapsed(), chosen.is_err() && vigil.reply_came_unasked());
        self.freeze(seat);

        self.sheet.sides[seat].used += took;
        let number = self.history.len() + 1;
        match chosen {
            Ok(legal) => self.make_move(legal, took),
            Err(stop) => return self.blame(seat, stop, Moment::Move { number, unasked }),
        }
        self.table.observer.notice(Event::Moved { seat, played: &self.sheet.moves[number - 1] });
        Ok(())
    }

    fn time_to_tell(&self, seat: Seat) -> Option<Duration> {
        let allowance =
            self.sheet.move_allowance(seat).filter(|_| !self.venue.conditions.conceal_clock);
        allowance.map(|allowance| allowance.time)
    }

    fn freeze(&mut self, seat: Seat) {
        if let Some(bot) = self.table.bots[seat].as_mut().filter(|_| self.venue.conditions.freeze) {
            bot.running.freeze();
        }
    }

    fn blame(&mut self, seat: Seat, stop: Stop, moment: Moment) -> Result<()> {
        let (seat, fault) = match stop {
            Stop::Fault(fault) => (seat, fault),
            Stop::OpponentFault(fault) => (seat.other(), fault),
            Stop::Void(cause) => return Err(cause),
        };
        self.sheet.sides[seat].fault = Some((fault, moment));
        self.table.bots[seat].as_mut().map_or(Ok(()), |bot| bot.dismiss(Duration::ZERO))
    }

    fn dismiss_bots(&mut self, host: &HostWatch) -> Result<()> {
        let (cap, played_out) = (self.spec.limits.memory, !self.sheet.has_fault());
        let last_move = Moment::Move { number: self.history.len().max(1), unasked: false };
        for seat in Seat::BOTH {
            let Some(bot) = self.table.bots[seat].as_mut().filter(|bot| !bot.dismissed) else {
                continue;
            };
            if let Some(excess) = bot.inspect(cap)?.filter(|_| played_out) {
                self.sheet.sides[seat].fault = Some((excess, last_move));
            }
            bot.dismiss(self.venue.parting_time())?;
        }

        for seat in Seat::BOTH {
            let Some(Bot { running, .. }) = self.table.bots[seat].take() else { continue };
            let (observer, exit) = (self.table.observer, running.exit);
            let remains =
                running.await_end(|text| observer.notice(Event::Stderr { seat, text }))?;
            let side = &mut self.sheet.sides[seat];
            let crashed_at = side.crashed_at();
            if let Some(exit) = exit.filter(|_| crashed_at.is_some()) {
                self.venue.await_shutdown(exit)?;
                host.rule_out(exit, &std::env::temp_dir())?;
            }
            // A bot that has ended shows its peak only now.
            let peak = remains.peak_memory;
            if let Some(moment) =
                crashed_at.or(played_out.then_some(last_move)).filter(|_| peak > cap)
            {
                side.fault = Some((Fault::Memory { peak }, moment));
            }
            (side.peak_memory, side.log) = (peak.0, remains.log);
            self.venue.keep(remains.reusable);
        }
        Ok(())
    }
}

/// Whether the side that is waiting will be asked again, whatever the mover plays.
fn opponent_moves_next<G: Game>(position: &G) -> bool {
    position.legal_moves().into_iter().all(|legal| {
        let mut next = position.clone();
        next.play(legal);
        next.outcome().is_none() && next.to_move() != position.to_move()
    })
}
