//! The game loop: starts the bots, asks for each move in turn, and ends them.

use std::time::Duration;

use anyhow::Result;
use bots::game::Seat;

use super::allowance::Allowance;
use super::conditions::Purpose;
use super::fault::Moment;
use super::launcher::Launcher;
use super::observer::{GameEvent, Observer};
use super::player::{Lineup, Situation, Stop};
use super::position::Position;
use super::running_bot::RunningBot;
use super::scoresheet::{Played, Scoresheet};
use super::timed_wire::{SeatedBots, TimedWire};
use crate::model::{GameSoFar, GameSpec};
use crate::process::{Conduct, HostWatch, Spent};

/// Plays a game to its result. An error means that the game is void, and counts against nobody.
pub fn referee<P: Position>(
    lineup: Lineup<P>,
    spec: &GameSpec,
    launcher: &mut Launcher,
    observer: &dyn Observer,
) -> Result<Played> {
    let host = HostWatch::begin();
    let bots = SeatedBots::new(spec, observer);
    let sheet = Scoresheet::new(spec);
    let namesakes =
        if launcher.purpose == Purpose::SelfPlay { [Seat::First; 2] } else { Seat::BOTH };
    let names = namesakes.map(|seat| spec.players[seat].name.clone());
    let mut game =
        GameInPlay { lineup, spec, launcher, bots, sheet, history: Vec::new(), names, host };
    game.force_opening()?;
    let custom = game.lineup.position.custom_record();
    let start = custom.as_ref().map(|custom| &custom.start);
    observer.notice(GameEvent::Started {
        spec,
        so_far: GameSoFar { rules: &spec.rules, start, moves: &game.sheet.moves },
    });
    if game.is_on() {
        // The second bot starts even if the first has failed, since that may be a double forfeit.
        for seat in Seat::BOTH {
            game.start(seat)?;
        }
    }
    observer.notice(GameEvent::Ready);
    while game.is_on() && game.launcher.purpose != Purpose::StartOnly {
        game.brief_players()?;
        if game.is_on() {
            game.take_turn()?;
        }
    }
    game.announce_result();
    game.dismiss_bots()?;
    let channels = game.lineup.players.each_ref().map(|player| player.channel());
    Ok(game.sheet.close(&game.lineup, game.launcher.conditions.not_enforced(channels)))
}

struct GameInPlay<'a, P: Position> {
    lineup: Lineup<P>,
    spec: &'a GameSpec,
    launcher: &'a mut Launcher,
    bots: SeatedBots<'a>,
    sheet: Scoresheet<'a>,
    history: Vec<P::Reply>,
    names: [String; 2],
    host: HostWatch,
}

/// Builds a [`Situation`]. A method would borrow the whole game while one of its players is in use.
macro_rules! situation {
    ($game:ident, $seat:ident) => {
        Situation {
            seat: $seat,
            position: &$game.lineup.position,
            history: &$game.history,
            time_left: $game.time_to_tell($seat),
            clock_left: $game.sheet.clock_left($seat),
            names: &$game.names,
            used: $game.sheet.used(),
            limits: &$game.spec.limits,
        }
    };
}

// These are declared after the macro because they use it.
mod ending;
mod turn;

impl<P: Position> GameInPlay<'_, P> {
    fn is_on(&self) -> bool {
        !self.sheet.has_fault() && !self.lineup.position.asked().is_empty()
    }

    fn start(&mut self, seat: Seat) -> Result<()> {
        let now = situation!(self, seat);
        let player = self.lineup.players[seat].as_mut();
        match self.launcher.launch(self.spec, &self.lineup.game, player, &now) {
            Ok(running) => self.bots.seats[seat] = running.map(RunningBot::new),
            Err(stop) => return self.blame(seat, stop, Moment::Starting),
        }
        let allowance = Some(Allowance::to_get_ready(now.limits));
        let mut wire = TimedWire::begin(&mut self.bots, seat, allowance, &|| false)?;
        let ready = player.start(&mut wire, &now);
        let (ready, waited) = wire.finish(ready);
        // A bot that has been started shows measured zeros, even if it never gets to move.
        self.sheet.write_turn(seat, Spent::none_of(&waited));
        let launch_time = self.bots.seats[seat].as_ref().map(|bot| bot.running.launch_time);
        self.sheet.sides[seat].init = waited.alone() + launch_time.unwrap_or_default();
        self.sheet.sides[seat].is_ready = ready.is_ok();
        if let Some(alias) = player.alias() {
            self.names[seat] = alias;
        }
        self.freeze(seat);
        ready.or_else(|stop| self.blame(seat, stop, Moment::Starting))
    }

    /// Tells both players the moves so far, without running their clocks.
    fn brief_players(&mut self) -> Result<()> {
        for seat in Seat::BOTH {
            if self.lineup.players[seat].needs_relaunch(&self.history) {
                self.relaunch(seat)?;
            }
            if self.sheet.has_fault() {
                break;
            }
            let now = situation!(self, seat);
            let mut wire = TimedWire::off_turn(&mut self.bots, seat);
            let followed = self.lineup.players[seat].follow(&mut wire, &now);
            self.freeze(seat);
            let moment = Moment::Move { number: self.sheet.moves.len().max(1), unasked: false };
            followed.or_else(|stop| self.blame(seat, stop, moment))?;
        }
        Ok(())
    }

    fn relaunch(&mut self, seat: Seat) -> Result<()> {
        let Some(mut old) = self.bots.seats[seat].take() else { return Ok(()) };
        let exit = old.running.exit;
        old.dismiss(Duration::ZERO)?;
        let remains = old.running.await_end(Conduct::Sound, |_| {})?;
        let excused = self.sheet.sides[seat].warnings.last().map(|(fault, ..)| fault);
        self.rule_out_host(seat, excused, exit, &remains)?;
        self.start(seat)?;
        if let Some(RunningBot { running, .. }) = &mut self.bots.seats[seat] {
            let since = std::mem::replace(&mut running.log, remains.log);
            running.log.push(since.text().as_bytes());
        }
        Ok(())
    }

    fn time_to_tell(&self, seat: Seat) -> Option<Duration> {
        let allowed = self.sheet.move_allowance(seat).map(|allowance| allowance.time);
        self.sheet
            .paced(seat, allowed)
            .filter(|_| self.launcher.purpose != Purpose::SeeminglyUntimed)
    }

    fn freeze(&mut self, seat: Seat) {
        if let Some(bot) = &mut self.bots.seats[seat]
            && self.launcher.conditions.freeze
            && !bot.running.is_frozen()
        {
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
        self.bots.seats[seat].as_mut().map_or(Ok(()), |bot| bot.dismiss(Duration::ZERO))
    }
}
