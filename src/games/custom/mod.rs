//! A course's own game, whose rules are a program. `docs/rules-protocol.md` has the protocol.

mod builtins;
mod drawing;
pub mod each_move;
mod game;
mod inner_players;
mod launch;
mod manifest;
pub mod openspiel;
mod position;
mod protocol;
mod rules_process;
mod socket;
mod transport;
pub mod trial;

pub use game::CustomGame;
pub use rules_process::PYTHON_MODULE;
