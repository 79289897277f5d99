//! The referee's side of the course's TCP protocol, for one client.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bots::game::Game;
use bots::nim::rules::{Move, Nim};

use super::connection::Connection;
use super::lobby::{Lobby, SharedLobby};
use super::messages::{Edition, StateMessage, initial_message, read_move};
use crate::process::{Channel, Endpoint};
use crate::referee::fault::Fault;
use crate::referee::player::{Forfeit, Player, Situation, Stop, Wire};

/// The clock that is reported in an untimed game, which the protocol cannot express.
const USUAL_CLOCK: Duration = Duration::from_secs(120);
const NO_OPENINGS: &str = "as a client cannot be made to move, enter it under another protocol";

pub struct Client {
    edition: Edition,
    /// The port that the client connects to. `None` for a guest, which someone else starts.
    port: Option<u16>,
    lobby: Option<SharedLobby>,
    seated: Option<(Connection, String)>,
    /// How many moves the client has been sent. `None` before the initial message.
    moves_known: Option<usize>,
    took_one_too_many: bool,
}

impl Client {
    pub fn new(edition: Edition, port: Option<u16>, lobby: Option<SharedLobby>) -> Client {
        Client { edition, port, lobby, seated: None, moves_known: None, took_one_too_many: false }
    }

    fn connection(&mut self) -> Result<&mut Connection> {
        self.seated.as_mut().map(|(connection, _)| connection).context("a client has no seat")
    }

    fn send_state(
        &mut self,
        wire: &mut dyn Wire,
        state: StateMessage,
        now: &Situation<Nim>,
    ) -> Result<(), Stop> {
        let message = state.message(self.edition, now.names, now.used);
        self.connection()?.send(wire, message)
    }
}

impl Player<Nim> for Client {
    fn channel(&self) -> Channel {
        self.port.map_or(Channel::Pipes, Channel::Port)
    }

    fn take_endpoint(&mut self, endpoint: Endpoint, _: &Situation<Nim>) -> Result<(), Stop> {
        let Endpoint::Port(port) = endpoint else {
            return Err(anyhow!("a client has no port").into());
        };
        self.lobby = Some(Lobby::new(None, Some(port), 1));
        Ok(())
    }

    fn start(&mut self, wire: &mut dyn Wire, now: &Situation<Nim>) -> Result<(), Stop> {
        // Moved out of `self`, so that the port closes on every path: the other bot may need it.
        let lobby = self.lobby.take().context("a client has no port")?;
        if now.history.len() > now.seat as usize {
            return Err(Fault::NoOpenings { how_to_opt_in: NO_OPENINGS }.into());
        }
        self.seated = Some(lobby.borrow_mut().admit(wire, now.seat, now.limits.init_limit)?);
        Ok(())
    }

    fn alias(&self) -> Option<String> {
        self.seated.as_ref().map(|(_, name)| name.clone())
    }

    fn follow(&mut self, wire: &mut dyn Wire, now: &Situation<Nim>) -> Result<(), Stop> {
        let moves_known = self.moves_known.replace(now.history.len());
        if moves_known.is_none() {
            let clock = now.limits.clock.map_or(USUAL_CLOCK, |clock| clock.duration());
            let message = initial_message(self.edition, now.position, clock);
            self.connection()?.send(wire, message)?;
        }
        match now.history[moves_known.unwrap_or(0)..] {
            [.., last] => self.send_state(wire, StateMessage::after(last, *now.position), now),
            [] => Ok(()),
        }
    }

    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<Nim>) -> Result<Move, Stop> {
        let chosen = read_move(&self.connection()?.receive(wire)?)?;
        self.took_one_too_many = chosen.take == i32::from(now.position.cap()) + 1;
        Ok(chosen)
    }

    fn finish(
        &mut self,
        wire: &mut dyn Wire,
        now: &Situation<Nim>,
        forfeit: Forfeit,
    ) -> Result<(), Stop> {
        self.follow(wire, now)?;
        if let (Some((loser, fault)), None) = (forfeit, now.position.outcome()) {
            self.send_state(wire, StateMessage::forfeit(loser, fault, *now.position), now)?;
        }
        self.connection()?.flush(wire)
    }

    fn advice(&self, fault: &Fault) -> Option<String> {
        Some(match (fault, self.port) {
            (Fault::InitTimeout, Some(port)) => {
                format!("it must connect to 127.0.0.1:{port} and send its name and order")
            }
            (Fault::InitTimeout, None) => String::from("start it sooner, or raise --init-limit"),
            (Fault::BadReply { expected, .. }, Some(_)) if expected.starts_with("order") => {
                "its greeting must ask for the seat that it has, so give a command for each, FIRST || SECOND".into()
            }
            (Fault::BadReply { .. }, _) => "docs/games/nim.md has the messages".into(),
            (Fault::Timeout { .. }, _) => "check that it watches the clock".into(),
            (Fault::IllegalMove { .. }, _) if self.took_one_too_many && self.edition == Edition::Of2025 => {
                String::from("if it was written for the server of 2018, add --rule edition=2018")
            }
            _ => return None,
        })
    }
}
