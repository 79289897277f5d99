//! The end of a game: tells the bots, ends them, and rules out the host as the cause of a fault.

use anyhow::Result;
use bots::game::Seat;

use super::GameInPlay;
use crate::model::Limits;
use crate::process::{Conduct, Denial, Exit, FailedProgram, Remains, Usage};
use crate::referee::conditions::Purpose;
use crate::referee::fault::{Fault, Moment};
use crate::referee::observer::GameEvent;
use crate::referee::player::Situation;
use crate::referee::position::Position;
use crate::referee::running_bot::RunningBot;
use crate::referee::timed_wire::TimedWire;
use crate::referee::verdict;

impl<P: Position> GameInPlay<'_, P> {
    pub(super) fn announce_result(&mut self) {
        for seat in Seat::BOTH {
            let is_gone = self.bots.seats[seat].as_ref().is_some_and(|bot| bot.dismissed);
            if self.sheet.sides[seat].is_ready && !is_gone {
                let now = situation!(self, seat);
                let mut wire = TimedWire::off_turn(&mut self.bots, seat);
                // The result stands, whatever keeps a bot from hearing it.
                let _ = self.lineup.players[seat].finish(&mut wire, &now, self.sheet.forfeit());
            }
        }
    }

    pub(super) fn dismiss_bots(&mut self) -> Result<()> {
        let limits = &self.spec.limits;
        let played_out = !self.sheet.has_fault();
        let last_move = Moment::Move { number: self.sheet.moves.len().max(1), unasked: false };
        for seat in Seat::BOTH {
            let Some(bot) = self.bots.seats[seat].as_mut().filter(|bot| !bot.dismissed) else {
                continue;
            };
            let members = bot.running.members()?;
            if self.launcher.purpose == Purpose::Rehearsal {
                self.sheet.sides[seat].trace.command_lines =
                    members.iter().map(|member| crate::process::command_line(member.pid)).collect();
            }
            if let Some(excess) = bot.inspect(&members, limits)?.filter(|_| played_out) {
                self.sheet.sides[seat].fault = Some((excess, last_move));
            }
            bot.dismiss(self.launcher.parting_time())?;
        }

        for seat in Seat::BOTH {
            let Some(RunningBot { running, .. }) = self.bots.seats[seat].take() else { continue };
            let exit = running.exit;
            let fault = self.sheet.sides[seat].fault.as_ref().map(|(fault, _)| fault);
            let remains = running.await_end(
                if fault.is_some() { Conduct::FailedBot } else { Conduct::Sound },
                |text| self.bots.observer.notice(GameEvent::Stderr { seat, text }),
            )?;
            self.rule_out_host(seat, fault, exit, &remains)?;
            let side = &mut self.sheet.sides[seat];
            let crashed_at = side.crashed_at();
            // The true peak of a bot's memory is known only after the bot has ended.
            let excess = verdict::excess(Usage::of(remains.peak_memory, 0), limits);
            let moment = crashed_at.or(played_out.then_some(last_move));
            side.fault = excess.zip(moment).or(side.fault.take());
            side.peak_memory = remains.peak_memory.0;
            side.log = remains.log;
            side.denials = remains.denials;
            side.trace.outside_path =
                side.denials.iter().find_map(Denial::outside_path).map(String::from);
            side.trace.lookups = remains.lookups;
            side.trace.exit = exit;
            self.launcher.keep(remains.reusable);
        }
        Ok(())
    }

    /// Fails if the host could have caused this bot's fault, which voids the game.
    pub(super) fn rule_out_host(
        &self,
        seat: Seat,
        fault: Option<&Fault>,
        exit: Option<Exit>,
        remains: &Remains,
    ) -> Result<()> {
        let had_started = self.sheet.sides[seat].is_ready;
        let exit = match fault {
            Some(Fault::Crash { .. }) if exit != Some(Exit::DiskLimit) => exit,
            // A JVM that cannot start says so on stdout.
            Some(Fault::BadReply { .. } | Fault::InitTimeout) if !had_started => None,
            _ => return Ok(()),
        };
        if let Some(exit) = exit {
            self.launcher.await_shutdown(exit)?;
        }
        let Limits { memory, disk, .. } = self.spec.limits;
        let scratch = std::env::temp_dir();
        // With namespaces a bot's files are in memory, and no disk can have failed it.
        let folders: &[_] =
            if self.launcher.conditions.mechanisms.namespaces { &[] } else { &[scratch.as_path()] };
        let has_died = exit.is_some();
        self.host.rule_out(&FailedProgram { remains, has_died, had_started, folders, memory, disk })
    }
}
