//! Implements [`AnyGame`] for every game that is written in Rust.

use std::net::SocketAddr;

use anyhow::{Context, Result};
use bots::game::Seat;

use super::any_game::AnyGame;
use super::builtins::{AnyBuiltins, Builtins};
use super::definition::{GameDefinition, Info};
use super::picture::{Frame, Scenery};
use super::settings;
use crate::model::{GameRecord, GameSoFar, GameSpec, Launch, MoveRecord, Program, Protocol, Rules};
use crate::process::Channel;
use crate::referee::player::Player;
use crate::referee::{Human, Launcher, Lineup, Observer, Played, referee};
use crate::support::{Refusal, quote, refusal};

/// A compiled game. Its rules are in the type `G`.
pub struct Compiled<G: GameDefinition> {
    info: Info,
    builtins: Builtins<G>,
}

impl<G: GameDefinition> Compiled<G> {
    pub fn new(builtins: Builtins<G>) -> Self {
        Compiled { info: G::info(), builtins }
    }

    /// Returns the position after the moves. `visit` gets each earlier position and its move.
    fn replay(
        GameSoFar { rules, moves, .. }: GameSoFar,
        mut visit: impl FnMut(&G, G::Move),
    ) -> Result<G> {
        let mut position = G::start(rules)?;
        for MoveRecord { notation, .. } in moves {
            let legal = G::parse_move(notation).filter(|&read| position.is_legal(read));
            let legal = legal
                .with_context(|| format!("the recorded move {} is not legal", quote(notation)))?;
            visit(&position, legal);
            position.play(legal);
        }
        Ok(position)
    }

    fn program_player(program: &Program, rules: &Rules) -> Result<Box<dyn Player<G>>> {
        let mut files = program.words.iter().filter_map(|word| word.rsplit('/').next());
        Ok(match files.find_map(G::protocol_by_name).filter(|_| program.protocol.name.is_empty()) {
            Some(name) => G::player(&Protocol::named(name), rules),
            None => G::player(&program.protocol, rules),
        }?)
    }

    fn lineup(&self, spec: &GameSpec) -> Result<Lineup<G>> {
        let addresses = spec.players.each_ref().map(|player| match player.launch {
            Launch::Guest(address) => Some(address),
            _ => None,
        });
        let mut guests = match addresses {
            [None, None] => [None, None],
            _ => G::guests(addresses, &spec.rules)?,
        };
        let mut player = |seat: Seat| match &spec.players[seat].launch {
            Launch::Human => Ok(Box::new(Human::default()) as Box<dyn Player<G>>),
            Launch::Guest(_) => guests[seat].take().context("a guest has no seat"),
            Launch::Program(program) => Self::program_player(program, &spec.rules),
            Launch::Builtin(_) | Launch::Broken(_) => {
                Ok(G::player(&Protocol::named(Protocol::BUILTIN), &spec.rules)?)
            }
        };
        Ok(Lineup {
            game: self.info.name.clone(),
            seat_names: self.info.seats.clone(),
            position: G::start(&spec.rules)?,
            players: [player(Seat::First)?, player(Seat::Second)?],
            warnings: 0,
        })
    }

    fn typed_moves(record: &GameRecord) -> Result<Vec<G::Move>> {
        let mut moves = Vec::new();
        Self::replay(record.so_far(), |_, played| moves.push(played))?;
        Ok(moves)
    }
}

impl<G: GameDefinition> AnyGame for Compiled<G> {
    fn info(&self) -> &Info {
        &self.info
    }

    fn builtins(&self) -> &dyn AnyBuiltins {
        &self.builtins
    }

    fn pass(&self) -> Option<String> {
        G::PASS.map(|pass| pass.to_string())
    }

    fn check_rules(&self, rules: &Rules) -> Result<()> {
        settings::refuse_rules_but(&self.info, rules)?;
        G::start(rules).map(drop)
    }

    fn check_protocol(&self, protocol: &Protocol, rules: &Rules) -> Result<(), Refusal> {
        G::player(protocol, rules).map(drop)
    }

    fn check_guest(&self, address: SocketAddr, rules: &Rules) -> Result<()> {
        G::guests([Some(address), None], rules).map(drop)
    }

    fn channel(&self, rules: &Rules) -> Result<Channel> {
        Ok(G::player(&Protocol::default(), rules)?.channel())
    }

    fn read_moves(&self, rules: &Rules, line: &str) -> Result<Vec<String>> {
        let moves = G::start(rules)?.read_moves(line).map_err(|cause| refusal!("{cause}"))?;
        Ok(moves.iter().map(ToString::to_string).collect())
    }

    fn play(
        &self,
        spec: &GameSpec,
        launcher: &mut Launcher,
        observer: &dyn Observer,
    ) -> Result<Played> {
        referee(self.lineup(spec)?, spec, launcher, observer)
    }

    fn draw(&self, game: GameSoFar, mark_legal: bool) -> Result<String> {
        let mut last = None;
        let position = Self::replay(game, |_, played| last = Some(played))?;
        Ok(position.draw(last, mark_legal))
    }

    fn scenery(&self, rules: &Rules) -> Result<Scenery> {
        Ok(G::start(rules)?.scenery())
    }

    fn frames(&self, game: GameSoFar, skip: usize) -> Result<Vec<Frame>> {
        let mut frames = Vec::new();
        let (mut last, mut ply) = (None, 0);
        let end = Self::replay(game, |before, played| {
            if ply >= skip {
                frames.push(Frame::of(before, last));
            }
            last = Some(played);
            ply += 1;
        })?;
        frames.push(Frame::of(&end, last));
        Ok(frames)
    }

    fn movers(&self, game: GameSoFar) -> Result<Vec<Seat>> {
        let mut movers = Vec::new();
        let position = Self::replay(game, |before, _| movers.push(before.to_move()))?;
        if position.outcome().is_none() {
            movers.push(position.to_move());
        }
        Ok(movers)
    }

    fn transcript(&self, record: &GameRecord) -> Result<String> {
        Ok(G::transcript(&Self::typed_moves(record)?))
    }

    fn ggf(&self, record: &GameRecord) -> Result<String> {
        let written = G::ggf(record, &Self::typed_moves(record)?);
        Ok(written.ok_or_else(|| {
            refusal!("GGF cannot hold {} games; use --format transcript", self.info.name)
        })?)
    }
}
