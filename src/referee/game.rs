//! The game loop: starts the bots, asks for each move in turn, and ends them.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::allowance::Allowance;
use super::bot::Bot;
use super::conditions::Purpose;
use super::fault::{Fault, Moment};
use super::launcher::Launcher;
use super::observer::{Event, Observer};
use super::player::{Lineup, Situation, Stop, against_the_rules};
use super::scoresheet::{Played, Scoresheet};
use super::timed_wire::{Bots, TimedWire};
use super::verdict;
use crate::model::game::{Game, Seat};
use crate::model::settings::Limits;
use crate::model::spec::GameSpec;
use crate::process::{Exit, Failure, HostWatch, Remains, Spent, Usage};

/// Plays a game once. `limited` says whose address space is held to the memory limit.
pub fn play<G: Game>(
    lineup: Lineup<G>,
    spec: &GameSpec,
    limited: [bool; 2],
    launcher: &mut Launcher,
    observer: &dyn Observer,
) -> Result<Played> {
    let host = HostWatch::begin();
    let (bots, mut sheet) = (Bots::new(spec.limits, observer), Scoresheet::new(spec));
    Seat::BOTH.into_iter().for_each(|seat| sheet.sides[seat].address_space_limited = limited[seat]);
    let namesakes =
        if launcher.purpose == Purpose::SelfPlay { [Seat::First; 2] } else { Seat::BOTH };
    let names = namesakes.map(|seat| spec.players[seat].name.clone());
    let mut game = Refereed { lineup, spec, launcher, bots, sheet, history: Vec::new(), names };
    game.force_opening()?;
    observer.notice(Event::Started { spec });
    if game.is_on() {
        // The second starts even if the first has failed: both failing is a result of its own.
        for seat in Seat::BOTH {
            game.start(seat)?;
        }
    }
    while game.is_on() && game.launcher.purpose != Purpose::StartOnly {
        game.brief_players()?;
        if game.is_on() {
            game.take_turn()?;
        }
    }
    game.announce_result();
    game.dismiss_bots(&host)?;
    let channels = game.lineup.players.each_ref().map(|player| player.channel());
    Ok(game.sheet.close(&game.lineup, game.launcher.conditions.not_enforced(channels)))
}

struct Refereed<'a, G: Game> {
    lineup: Lineup<G>,
    spec: &'a GameSpec,
    launcher: &'a mut Launcher,
    bots: Bots<'a>,
    sheet: Scoresheet<'a>,
    history: Vec<G::Move>,
    names: [String; 2],
}

/// A macro, since a method would borrow the whole game while one of its players is in use.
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

impl<G: Game> Refereed<'_, G> {
    fn is_on(&self) -> bool {
        !self.sheet.has_fault() && self.lineup.position.outcome().is_none()
    }

    fn force_opening(&mut self) -> Result<()> {
        for notation in &self.spec.opening {
            let forced =
                G::parse_move(notation).filter(|&forced| self.lineup.position.is_legal(forced));
            self.make_move(forced.context("the opening is not legal")?, &Spent::default());
        }
        Ok(())
    }

    fn make_move(&mut self, legal: G::Move, spent: &Spent) {
        self.sheet.write_move(self.lineup.position.to_move(), legal.to_string(), spent);
        self.lineup.position.play(legal);
        self.history.push(legal);
    }

    fn start(&mut self, seat: Seat) -> Result<()> {
        let now = situation!(self, seat);
        let player = self.lineup.players[seat].as_mut();
        let is_limited = self.sheet.sides[seat].address_space_limited;
        match self.launcher.launch(self.spec, self.lineup.game, player, &now, is_limited) {
            Ok(running) => self.bots.seats[seat] = running.map(Bot::new),
            Err(stop) => return self.blame(seat, stop, Moment::Starting),
        }
        let mut wire = TimedWire::begin(
            &mut self.bots,
            seat,
            Some(Allowance::to_get_ready(now.limits)),
            &|| false,
        )?;
        let ready = player.start(&mut wire, &now);
        let (ready, waited) = wire.finish(ready);
        // A bot that has been started shows measured zeros, even if it never gets to move.
        let zero = |measured: Option<Duration>| measured.and(Some(Duration::ZERO));
        let nothing =
            Spent { elapsed: Duration::ZERO, cpu: zero(waited.cpu), starved: zero(waited.starved) };
        self.sheet.write_turn(seat, nothing);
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
            let mut wire = TimedWire::off_turn(
                &mut self.bots,
                seat,
                Some(Allowance::to_get_ready(now.limits)),
            );
            let followed = self.lineup.players[seat].follow(&mut wire, &now);
            self.freeze(seat);
            let moment = Moment::Move { number: self.history.len().max(1), unasked: false };
            followed.or_else(|stop| self.blame(seat, stop, moment))?;
        }
        Ok(())
    }

    fn relaunch(&mut self, seat: Seat) -> Result<()> {
        let Some(mut old) = self.bots.seats[seat].take() else { return Ok(()) };
        old.dismiss(Duration::ZERO)?;
        let remains = old.running.await_end(|_| {})?;
        self.start(seat)?;
        if let Some(Bot { running, .. }) = &mut self.bots.seats[seat] {
            let since = std::mem::replace(&mut running.log, remains.log);
            running.log.push(since.text().as_bytes());
        }
        Ok(())
    }

    fn take_turn(&mut self) -> Result<()> {
        let position = &self.lineup.position;
        let seat = position.to_move();
        let allowance = self.sheet.move_allowance(seat);
        let now = situation!(self, seat);
        let opponent_is_needed = || opponent_moves_next(position);

        let mut wire = TimedWire::begin(&mut self.bots, seat, allowance, &opponent_is_needed)?;
        let chosen = match self.lineup.players[seat].choose(&mut wire, &now) {
            Ok(chosen) if !position.is_legal(chosen) => {
                Err(against_the_rules(position, chosen, chosen.to_string()).into())
            }
            chosen => chosen,
        };
        let (chosen, spent) = wire.finish(chosen);
        let unasked = chosen.is_err() && wire.reply_came_unasked();
        self.freeze(seat);

        self.sheet.write_turn(seat, spent);
        let number = self.history.len() + 1;
        match chosen {
            Ok(legal) => self.make_move(legal, &spent),
            Err(stop) => return self.blame(seat, stop, Moment::Move { number, unasked }),
        }
        self.bots.observer.notice(Event::Moved { seat, played: &self.sheet.moves[number - 1] });
        Ok(())
    }

    fn time_to_tell(&self, seat: Seat) -> Option<Duration> {
        let allowed = self.sheet.move_allowance(seat).map(|allowance| allowance.time);
        self.sheet
            .paced(seat, allowed)
            .filter(|_| self.launcher.purpose != Purpose::SeeminglyUntimed)
    }

    fn freeze(&mut self, seat: Seat) {
        let is_due = |bot: &&mut Bot| self.launcher.conditions.freeze && !bot.running.is_frozen();
        if let Some(bot) = self.bots.seats[seat].as_mut().filter(is_due) {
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

    fn announce_result(&mut self) {
        for seat in Seat::BOTH {
            let is_gone = self.bots.seats[seat].as_ref().is_some_and(|bot| bot.dismissed);
            if self.sheet.sides[seat].is_ready && !is_gone {
                let now = situation!(self, seat);
                let mut wire = TimedWire::off_turn(
                    &mut self.bots,
                    seat,
                    Some(Allowance::to_get_ready(now.limits)),
                );
                // The result stands, whatever keeps a bot from hearing it.
                let _ = self.lineup.players[seat].finish(&mut wire, &now, self.sheet.finale());
            }
        }
    }

    fn dismiss_bots(&mut self, host: &HostWatch) -> Result<()> {
        let (limits, played_out) = (&self.spec.limits, !self.sheet.has_fault());
        let last_move = Moment::Move { number: self.history.len().max(1), unasked: false };
        for seat in Seat::BOTH {
            let Some(bot) = self.bots.seats[seat].as_mut().filter(|bot| !bot.dismissed) else {
                continue;
            };
            if let Some(excess) =
                bot.inspect(&bot.running.members()?, limits)?.filter(|_| played_out)
            {
                self.sheet.sides[seat].fault = Some((excess, last_move));
            }
            bot.dismiss(self.launcher.parting_time())?;
        }

        for seat in Seat::BOTH {
            let Some(Bot { running, .. }) = self.bots.seats[seat].take() else { continue };
            let (observer, exit) = (self.bots.observer, running.exit);
            let remains =
                running.await_end(|text| observer.notice(Event::Stderr { seat, text }))?;
            self.rule_out_host(seat, exit, &remains, host)?;
            let side = &mut self.sheet.sides[seat];
            let crashed_at = side.crashed_at();
            // A bot that has ended shows its peak only now.
            let excess = verdict::excess(Usage::of(remains.peak_memory, 0), limits);
            let moment = crashed_at.or(played_out.then_some(last_move));
            side.fault = excess.zip(moment).or(side.fault.take());
            (side.peak_memory, side.log) = (remains.peak_memory.0, remains.log);
            side.denials = remains.denials;
            self.launcher.keep(remains.reusable);
        }
        Ok(())
    }

    /// Fails if the host could have caused this bot's fault, which voids the game.
    fn rule_out_host(
        &self,
        seat: Seat,
        exit: Option<Exit>,
        remains: &Remains,
        host: &HostWatch,
    ) -> Result<()> {
        let side = &self.sheet.sides[seat];
        let (exit, stray_line) = match &side.fault {
            // It was started under a limit of ours, and its first game decides.
            _ if side.address_space_limited => return Ok(()),
            Some((Fault::Crash { .. }, _)) => (exit, ""),
            // A JVM that cannot start says so on stdout.
            Some((Fault::BadReply { sent, .. }, _)) => (None, sent.as_str()),
            Some((Fault::InitTimeout, _)) => (None, ""),
            _ => return Ok(()),
        };
        if let Some(exit) = exit {
            self.launcher.await_shutdown(exit)?;
            if let Some(folder) = remains.cramped.as_ref().filter(|_| exit != Exit::DiskLimit) {
                bail!(
                    "a bot died after writing to {}, whose disk has less room than a bot is due; free some space, or set TMPDIR",
                    folder.parent().unwrap_or(folder).display()
                );
            }
        }
        let Limits { memory, disk, processes, .. } = self.spec.limits;
        let (output, scratch) =
            (&format!("{}\n{stray_line}", remains.log.text()), std::env::temp_dir());
        // With namespaces a bot's files are in memory, and no disk can have failed it.
        let folders =
            if self.launcher.conditions.mechanisms.namespaces { &[][..] } else { &[&*scratch] };
        host.rule_out(&Failure { exit, output, folders, memory, disk, processes })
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
