//! Runs one game. It alone owns the clocks and gives the verdict.

mod bot;
pub mod fault;
mod human;
mod launcher;
mod observer;
pub mod player;
mod scoresheet;
mod timed_wire;

use std::time::Duration;

use anyhow::{Context, Result};

use self::bot::Bot;
use self::scoresheet::Scoresheet;
use self::timed_wire::{Bots, TimedWire};
use crate::model::game::{Game, Seat};
use crate::model::record::GameRecord;
use crate::model::spec::GameSpec;
use crate::process::HostWatch;
use crate::referee::fault::{Fault, Moment};
use crate::referee::player::{Player, Situation, Stop, against_the_rules};

pub use human::Human;
pub use launcher::{Conditions, Launcher};
pub use observer::{Answer, Event, Notice, Observer, Unobserved};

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
    launcher: &mut Launcher,
    observer: &dyn Observer,
) -> Result<Played> {
    let host = HostWatch::begin();
    let (bots, sheet) = (Bots::new(spec.limits.memory, observer), Scoresheet::new(spec));
    let namesakes = if launcher.conditions.is_mirror { [Seat::First; 2] } else { Seat::BOTH };
    let names = namesakes.map(|seat| spec.players[seat].name.clone());
    let mut game = Refereed { setup, spec, launcher, bots, sheet, history: Vec::new(), names };
    game.force_opening()?;
    observer.notice(Event::Started { spec });
    if game.is_on() {
        // The second starts even if the first has failed: both failing is a result of its own.
        for seat in Seat::BOTH {
            game.start(seat)?;
        }
    }
    while game.is_on() && !game.launcher.conditions.stop_when_ready {
        game.brief_players()?;
        if game.is_on() {
            game.take_turn()?;
        }
    }
    game.take_leave();
    game.dismiss_bots(&host)?;
    let channels = game.setup.players.each_ref().map(|player| player.channel());
    Ok(game.sheet.close(&game.setup, game.launcher.conditions.not_enforced(channels)))
}

struct Refereed<'a, G: Game> {
    setup: Setup<G>,
    spec: &'a GameSpec,
    launcher: &'a mut Launcher,
    bots: Bots<'a>,
    sheet: Scoresheet<'a>,
    history: Vec<G::Move>,
    names: [String; 2],
}

/// A method would borrow the whole game, and its players with it.
macro_rules! situation {
    ($game:ident, $seat:ident) => {
        Situation {
            seat: $seat,
            position: &$game.setup.position,
            history: &$game.history,
            time_left: $game.time_to_tell($seat),
            names: &$game.names,
            used: $game.sheet.used(),
            limits: &$game.spec.limits,
        }
    };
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
        let now = situation!(self, seat);
        let player = self.setup.players[seat].as_mut();
        match self.launcher.launch(self.spec, self.setup.game, player, &now) {
            Ok(running) => self.bots.bots[seat] = running.map(Bot::new),
            Err(stop) => return self.blame(seat, stop, Moment::Starting),
        }
        let mut wire =
            TimedWire::begin(&mut self.bots, seat, Some(self.sheet.init_allowance()), &|| false);
        let ready = player.start(&mut wire, &now);
        let waited = wire.elapsed();
        let launch_time = self.bots.bots[seat].as_ref().map(|bot| bot.running.launch_time);
        self.sheet.sides[seat].init = waited + launch_time.unwrap_or_default();
        self.sheet.sides[seat].is_ready = ready.is_ok();
        if let Some(alias) = player.alias() {
            self.names[seat] = alias;
        }
        self.freeze(seat);
        ready.or_else(|stop| self.blame(seat, stop, Moment::Starting))
    }

    /// Keeps both players abreast of the game, off the clocks.
    fn brief_players(&mut self) -> Result<()> {
        for seat in Seat::BOTH {
            if self.setup.players[seat].needs_relaunch(&self.history) {
                self.relaunch(seat)?;
            }
            if self.sheet.has_fault() {
                break;
            }
            let now = situation!(self, seat);
            let mut wire = TimedWire::aside(&mut self.bots, seat, self.sheet.init_allowance());
            let followed = self.setup.players[seat].follow(&mut wire, &now);
            self.freeze(seat);
            let moment = Moment::Move { number: self.history.len().max(1), unasked: false };
            followed.or_else(|stop| self.blame(seat, stop, moment))?;
        }
        Ok(())
    }

    fn relaunch(&mut self, seat: Seat) -> Result<()> {
        let Some(mut old) = self.bots.bots[seat].take() else { return Ok(()) };
        old.dismiss(Duration::ZERO)?;
        let remains = old.running.await_end(|_| {})?;
        self.start(seat)?;
        if let Some(Bot { running, .. }) = &mut self.bots.bots[seat] {
            let since = std::mem::replace(&mut running.log, remains.log);
            running.log.push(since.text().as_bytes());
        }
        Ok(())
    }

    fn take_turn(&mut self) -> Result<()> {
        let position = &self.setup.position;
        let seat = position.to_move();
        let allowance = self.sheet.move_allowance(seat);
        let now = situation!(self, seat);
        let opponent_is_needed = || opponent_moves_next(position);

        let mut wire = TimedWire::begin(&mut self.bots, seat, allowance, &opponent_is_needed);
        let chosen = match self.setup.players[seat].choose(&mut wire, &now) {
            Ok(chosen) if !position.is_legal(chosen) => {
                Err(against_the_rules(position, chosen, chosen.to_string()).into())
            }
            chosen => chosen,
        };
        let (took, unasked) = (wire.elapsed(), chosen.is_err() && wire.reply_came_unasked());
        self.freeze(seat);

        self.sheet.sides[seat].used += took;
        let number = self.history.len() + 1;
        match chosen {
            Ok(legal) => self.make_move(legal, took),
            Err(stop) => return self.blame(seat, stop, Moment::Move { number, unasked }),
        }
        self.bots.observer.notice(Event::Moved { seat, played: &self.sheet.moves[number - 1] });
        Ok(())
    }

    fn time_to_tell(&self, seat: Seat) -> Option<Duration> {
        let allowance =
            self.sheet.move_allowance(seat).filter(|_| !self.launcher.conditions.conceal_clock);
        allowance.map(|allowance| allowance.time)
    }

    fn freeze(&mut self, seat: Seat) {
        let is_due = |bot: &&mut Bot| self.launcher.conditions.freeze && !bot.running.is_frozen();
        if let Some(bot) = self.bots.bots[seat].as_mut().filter(is_due) {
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
        self.bots.bots[seat].as_mut().map_or(Ok(()), |bot| bot.dismiss(Duration::ZERO))
    }

    fn take_leave(&mut self) {
        for seat in Seat::BOTH {
            let is_gone = self.bots.bots[seat].as_ref().is_some_and(|bot| bot.dismissed);
            if self.sheet.sides[seat].is_ready && !is_gone {
                let now = situation!(self, seat);
                let mut wire = TimedWire::aside(&mut self.bots, seat, self.sheet.init_allowance());
                // The result stands, whatever keeps a bot from hearing it.
                let _ = self.setup.players[seat].finish(&mut wire, &now, self.sheet.finale());
            }
        }
    }

    fn dismiss_bots(&mut self, host: &HostWatch) -> Result<()> {
        let (cap, played_out) = (self.spec.limits.memory, !self.sheet.has_fault());
        let last_move = Moment::Move { number: self.history.len().max(1), unasked: false };
        for seat in Seat::BOTH {
            let Some(bot) = self.bots.bots[seat].as_mut().filter(|bot| !bot.dismissed) else {
                continue;
            };
            if let Some(excess) = bot.inspect(cap)?.filter(|_| played_out) {
                self.sheet.sides[seat].fault = Some((excess, last_move));
            }
            bot.dismiss(self.launcher.parting_time())?;
        }

        for seat in Seat::BOTH {
            let Some(Bot { running, .. }) = self.bots.bots[seat].take() else { continue };
            let (observer, exit) = (self.bots.observer, running.exit);
            let remains =
                running.await_end(|text| observer.notice(Event::Stderr { seat, text }))?;
            let side = &mut self.sheet.sides[seat];
            let crashed_at = side.crashed_at();
            if let Some(exit) = exit.filter(|_| crashed_at.is_some()) {
                self.launcher.await_shutdown(exit)?;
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
            self.launcher.keep(remains.reusable);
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
