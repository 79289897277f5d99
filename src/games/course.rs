//! What a game brings besides its rules, and the place where its type ends.

use std::marker::PhantomData;
use std::net::SocketAddr;

use anyhow::{Context, Result};

use super::picture::{Frame, Pictured, Scenery};
use crate::error::bad_input;
use crate::game::Seat;
use crate::player::Player;
use crate::process::Channel;
use crate::record::GameRecord;
use crate::referee::{Human, Observer, Played, Setup, Venue, referee};
use crate::spec::{GameSpec, Launch, Limits, Program, Protocol, Rules};
use crate::text::{list, quote, suggest};

pub struct Info {
    pub name: &'static str,
    pub seats: [&'static str; 2],
    /// In a tournament. A single game starts with no clock.
    pub limits: Limits,
    /// The keys that `--rule` takes.
    pub rules: &'static [&'static str],
    /// The prefixes that choose a protocol other than the course's own.
    pub protocols: &'static [&'static str],
    /// What a forfeit counts as in the score difference.
    pub forfeit_margin: i32,
    /// The most moves that one side can be asked for.
    pub most_turns: u64,
    pub java: Option<JavaAdapter>,
    pub self_test: Option<SelfTest>,
}

/// A Makefile target that builds a program of the same name, which tests the student's search.
pub struct SelfTest {
    pub target: &'static str,
    /// How a line of its output starts if all is well.
    pub success: &'static str,
    pub fix: &'static str,
}

/// A program of ours that makes a student's Java class speak the game's protocol.
pub struct JavaAdapter {
    pub class: &'static str,
    pub source: &'static str,
    /// What the source of a student's entry says after its class name.
    pub entry_mark: &'static str,
    /// Classes with that mark which the course handed out.
    pub handed_out: &'static [&'static str],
    /// What every entry is called, in a course that tells them apart by package.
    pub entry_class: Option<&'static str>,
    /// The file names and sources of the classes that entries build on. An entry's own copy wins.
    pub stand_ins: &'static [(&'static str, &'static str)],
}

/// A game as a course plays it.
pub trait Course: Pictured {
    const INFO: Info;

    /// The starting position. The keys of `rules` are known to be among [`Info::rules`].
    fn start(rules: &Rules) -> Result<Self>;

    /// Fails on options that the protocol does not take.
    fn player(protocol: &Protocol, rules: &Rules) -> Result<Box<dyn Player<Self>>>;

    /// The protocol that a program speaks if its file has this name, and nobody says otherwise.
    fn protocol_by_name(_file: &str) -> Option<&'static str> {
        None
    }

    /// Players for the seats whose clients call these addresses of their own accord.
    fn guests(_: [Option<SocketAddr>; 2], _: &Rules) -> Result<[Option<Box<dyn Player<Self>>>; 2]> {
        Err(bad_input!(
            "{} bots do not connect to a port; give the program itself",
            Self::INFO.name
        ))
    }

    /// The board as lines of text.
    fn draw(&self, last: Option<Self::Move>, mark_legal: bool) -> String;

    /// Reads the moves of a game from this position, or says what is wrong with them.
    fn read_moves(mut self, line: &str) -> Result<Vec<Self::Move>, String> {
        let words = line.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty());
        let play = |word| match Self::parse_move(word).filter(|&read| self.try_play(read)) {
            Some(played) => Ok(played),
            None if self.outcome().is_some() => {
                Err(format!("{} comes after the end; remove it", quote(word)))
            }
            None => Err(format!(
                "{} is not legal there; choose from {}",
                quote(word),
                list(self.legal_moves())
            )),
        };
        words.map(play).collect()
    }

    fn transcript(moves: &[Self::Move]) -> String {
        moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    }

    fn ggf(_record: &GameRecord, _moves: &[Self::Move]) -> Option<String> {
        None
    }
}

/// A game without its type: moves are text from here up.
pub trait AnyGame: Sync {
    fn info(&self) -> &'static Info;
    /// How a pass is written, in a game that has one.
    fn pass(&self) -> Option<String>;
    fn check_rules(&self, rules: &Rules) -> Result<()>;
    fn check_protocol(&self, protocol: &Protocol, rules: &Rules) -> Result<()>;
    fn check_guest(&self, address: SocketAddr, rules: &Rules) -> Result<()>;
    /// How the course's own protocol reaches a bot.
    fn channel(&self, rules: &Rules) -> Result<Channel>;
    /// The moves in their standard spelling, with any passes that were left out.
    fn read_moves(&self, rules: &Rules, line: &str) -> Result<Vec<String>>;
    fn play(&self, spec: &GameSpec, venue: &mut Venue, observer: &dyn Observer) -> Result<Played>;
    /// The board after these moves.
    fn draw(&self, rules: &Rules, moves: &[String], mark_legal: bool) -> Result<String>;
    fn scenery(&self, rules: &Rules) -> Result<Scenery>;
    /// The position before each move and after the last, leaving out the first `skip` of those.
    fn frames(&self, rules: &Rules, moves: &[String], skip: usize) -> Result<Vec<Frame>>;
    /// Who made each move, and then who is to move, if anyone.
    fn movers(&self, rules: &Rules, moves: &[String]) -> Result<Vec<Seat>>;
    fn transcript(&self, record: &GameRecord) -> Result<String>;
    fn ggf(&self, record: &GameRecord) -> Result<String>;
}

pub struct Registered<G>(PhantomData<fn() -> G>);

impl<G: Course> Registered<G> {
    pub const GAME: Self = Registered(PhantomData);

    /// The position after the moves. `visit` sees each position on the way, and its move.
    fn replay(rules: &Rules, moves: &[String], mut visit: impl FnMut(&G, G::Move)) -> Result<G> {
        let mut position = G::start(rules)?;
        for notation in moves {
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
        match files.find_map(G::protocol_by_name).filter(|_| program.protocol.name.is_empty()) {
            Some(name) => G::player(&Protocol::named(name), rules),
            None => G::player(&program.protocol, rules),
        }
    }

    fn typed_moves(record: &GameRecord) -> Result<Vec<G::Move>> {
        let mut moves = Vec::new();
        Self::replay(&record.rules, &record.notations(), |_, played| moves.push(played))?;
        Ok(moves)
    }
}

impl<G: Course> AnyGame for Registered<G> {
    fn info(&self) -> &'static Info {
        &G::INFO
    }

    fn pass(&self) -> Option<String> {
        G::PASS.map(|pass| pass.to_string())
    }

    fn check_rules(&self, rules: &Rules) -> Result<()> {
        match rules.keys().find(|key| !G::INFO.rules.contains(&key.as_str())) {
            Some(key) => Err(bad_input!(
                "{} has no rule {}; {}",
                G::INFO.name,
                quote(key),
                suggest(key, G::INFO.rules)
            )),
            None => G::start(rules).map(drop),
        }
    }

    fn check_protocol(&self, protocol: &Protocol, rules: &Rules) -> Result<()> {
        G::player(protocol, rules).map(drop)
    }

    fn check_guest(&self, address: SocketAddr, rules: &Rules) -> Result<()> {
        G::guests([Some(address), None], rules).map(drop)
    }

    fn channel(&self, rules: &Rules) -> Result<Channel> {
        Ok(G::player(&Protocol::default(), rules)?.channel())
    }

    fn read_moves(&self, rules: &Rules, line: &str) -> Result<Vec<String>> {
        let moves = G::start(rules)?.read_moves(line).map_err(|cause| bad_input!("{cause}"))?;
        Ok(moves.iter().map(ToString::to_string).collect())
    }

    fn play(&self, spec: &GameSpec, venue: &mut Venue, observer: &dyn Observer) -> Result<Played> {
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
                G::player(&Protocol::named(Protocol::BUILTIN), &spec.rules)
            }
        };
        let setup = Setup {
            game: G::INFO.name,
            seat_names: G::INFO.seats,
            position: G::start(&spec.rules)?,
            players: [player(Seat::First)?, player(Seat::Second)?],
        };
        referee(setup, spec, venue, observer)
    }

    fn draw(&self, rules: &Rules, moves: &[String], mark_legal: bool) -> Result<String> {
        let mut last = None;
        let position = Self::replay(rules, moves, |_, played| last = Some(played))?;
        Ok(position.draw(last, mark_legal))
    }

    fn scenery(&self, rules: &Rules) -> Result<Scenery> {
        Ok(G::start(rules)?.scenery())
    }

    fn frames(&self, rules: &Rules, moves: &[String], skip: usize) -> Result<Vec<Frame>> {
        let (mut frames, mut last, mut ply) = (Vec::new(), None, 0);
        let end = Self::replay(rules, moves, |before, played| {
            frames.extend((ply >= skip).then(|| Frame::of(before, last)));
            (last, ply) = (Some(played), ply + 1);
        })?;
        frames.push(Frame::of(&end, last));
        Ok(frames)
    }

    fn movers(&self, rules: &Rules, moves: &[String]) -> Result<Vec<Seat>> {
        let mut movers = Vec::new();
        let position = Self::replay(rules, moves, |before, _| movers.push(before.to_move()))?;
        movers.extend(position.outcome().is_none().then(|| position.to_move()));
        Ok(movers)
    }

    fn transcript(&self, record: &GameRecord) -> Result<String> {
        Ok(G::transcript(&Self::typed_moves(record)?))
    }

    fn ggf(&self, record: &GameRecord) -> Result<String> {
        let written = G::ggf(record, &Self::typed_moves(record)?);
        written.ok_or_else(|| {
            bad_input!("GGF cannot hold {} games; use --format transcript", G::INFO.name)
        })
    }
}
