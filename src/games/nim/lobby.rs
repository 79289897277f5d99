//! Accepts clients' connections, reads their greetings, and assigns them to seats.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::os::fd::AsFd;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use bots::game::Seat;

use super::connection::Connection;
use super::messages::{Greeting, read_greeting};
use crate::model::Millis;
use crate::process::Port;
use crate::referee::Notice;
use crate::referee::fault::Fault;
use crate::referee::player::{Stop, Wire};

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// Beyond this many connections, the oldest that has sent no greeting is dropped, so that strangers
/// cannot fill the lobby.
const MOST_CALLERS: usize = 8;

pub struct Lobby {
    /// Where to listen for clients that are started by hand.
    public_address: Option<SocketAddr>,
    port: Option<Port>,
    seats: usize,
    seats_left: usize,
    /// The connections that have no seat yet, oldest first.
    callers: Vec<(Connection, Option<Greeting>)>,
}

pub type SharedLobby = Rc<RefCell<Lobby>>;

impl Lobby {
    pub fn new(
        public_address: Option<SocketAddr>,
        port: Option<Port>,
        seats: usize,
    ) -> SharedLobby {
        let lobby = Lobby { public_address, port, seats, seats_left: seats, callers: Vec::new() };
        Rc::new(RefCell::new(lobby))
    }

    /// Waits for this seat's client, and returns its connection and its name.
    pub fn admit(
        &mut self,
        wire: &mut dyn Wire,
        seat: Seat,
        patience: Millis,
    ) -> Result<(Connection, String), Stop> {
        if let (Some(address), None) = (self.public_address, &self.port) {
            let port = self.port.insert(Port::open(address, Duration::from_secs(1))?);
            let address = port.listener.local_addr().context("cannot listen")?;
            let whom = if self.seats == 1 { "a client" } else { "two clients" };
            wire.notify(Notice::Note(format!("Waiting up to {patience} for {whom} at {address}.")));
        }
        let waited = self.wait_for_clients(wire);
        self.seats_left -= 1;
        if self.seats_left == 0 {
            self.port = None;
        }
        let greeted = self.greeted();
        let chosen = match (waited, &greeted[..]) {
            // The course's rule: the client that connected later moves first if it asked to.
            (Ok(()), [_, (later, Seat::First), ..]) if self.seats_left == 1 => *later,
            (Ok(()), [(earlier, _), ..]) => *earlier,
            // This seat's client is here, so the timeout is the other seat's.
            (Err(Stop::Fault(Fault::InitTimeout)), [(only, asked)]) if *asked == seat => *only,
            (waited, _) => return Err(waited.err().unwrap_or(Fault::InitTimeout.into())),
        };
        let (connection, greeting) = self.callers.remove(chosen);
        let greeting = greeting.context("a client has not spoken")?;
        if self.seats == 1 && greeting.seat != seat {
            // The client would play as if it had the seat that it asked for.
            let [sent, expected] =
                [greeting.seat, seat].map(|seat| format!("order {}", seat as u8));
            return Err(Fault::BadReply { sent, expected }.into());
        }
        Ok((connection, greeting.name))
    }

    /// The index of each caller that has sent a greeting, and the seat that it asked for.
    fn greeted(&self) -> Vec<(usize, Seat)> {
        let seats = self.callers.iter().map(|(_, greeting)| Some(greeting.as_ref()?.seat));
        seats.enumerate().filter_map(|(at, seat)| Some((at, seat?))).collect()
    }

    fn wait_for_clients(&mut self, wire: &mut dyn Wire) -> Result<(), Stop> {
        loop {
            self.accept()?;
            self.read_greetings(wire)?;
            if self.greeted().len() >= self.seats_left {
                return Ok(());
            }
            wire.wait_for(self.port.as_ref().map(|port| port.listener.as_fd()), POLL_INTERVAL)?;
        }
    }

    fn accept(&mut self) -> Result<()> {
        let port = self.port.as_ref().context("a client has no port")?;
        let Some(stream) = port.accept()? else { return Ok(()) };
        self.callers.push((Connection::new(stream, &port.sockets)?, None));
        let silent = self.callers.iter().position(|(_, greeting)| greeting.is_none());
        if let Some(oldest) = silent.filter(|_| self.callers.len() > MOST_CALLERS) {
            self.callers.remove(oldest);
        }
        Ok(())
    }

    fn read_greetings(&mut self, wire: &dyn Wire) -> Result<(), Fault> {
        for (connection, greeting) in self.callers.iter_mut().filter(|(_, said)| said.is_none()) {
            match connection
                .poll()
                .and_then(|message| message.as_ref().map(read_greeting).transpose())
            {
                Ok(heard) => *greeting = heard,
                // Anyone can connect to a public port, so this may not be the player.
                Err(Fault::BadReply { sent, expected }) if self.public_address.is_some() => {
                    let text =
                        format!("a caller sent {sent} instead of {expected}, and was dropped");
                    wire.notify(Notice::Warning(text));
                    connection.is_closed = true;
                }
                Err(fault) => return Err(fault),
            }
        }
        self.callers.retain(|(connection, greeting)| greeting.is_some() || !connection.is_closed);
        Ok(())
    }
}
