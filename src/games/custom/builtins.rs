//! The built-in players of a custom game, which know the game only through its rules program.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use bots::mcts::priority;
use bots::{Random, clock};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::Deserialize;

use crate::games::builtins::options::{self, Options};
use crate::games::builtins::{AnyBuiltins, GENERAL_OPPONENTS};
use crate::support::{quote, refuse, suggest};

const NAMES: [&str; 2] = ["SimplePlayer", "MctsPlayer"];
const MOST_PLAYOUTS: u32 = 100_000;
/// The search spends the time left divided by this on a move.
const MOVES_EXPECTED: u32 = 20;

#[derive(Clone, Copy)]
pub enum CustomPlayer {
    Simple,
    /// Without a number of playouts, the search is limited by time.
    Mcts {
        playouts: Option<u32>,
    },
}

pub struct CustomBuiltins;

impl CustomPlayer {
    /// Reads a player's name and options. Returns the player and its standard spelling.
    pub fn read(spec: &str) -> Result<(CustomPlayer, String)> {
        let (typed, settings) = options::split(spec);
        let Some(name) = NAMES.into_iter().find(|name| name.eq_ignore_ascii_case(typed)) else {
            refuse!(
                "no built-in player {} for a course's own game; {}",
                quote(typed),
                suggest(typed, &NAMES)
            )
        };
        let mut options = Options::parse(name, settings)?;
        let player = match name {
            "SimplePlayer" => CustomPlayer::Simple,
            _ => CustomPlayer::Mcts { playouts: options.number("playouts", 1..=MOST_PLAYOUTS)? },
        };
        options.refuse_unknown()?;
        Ok((player, options.to_string()))
    }
}

impl AnyBuiltins for CustomBuiltins {
    fn names(&self) -> Vec<&str> {
        NAMES.into()
    }

    /// Each playout is a call to the rules program, so the strongest levels would be too slow.
    fn varied_opponents(&self) -> &[&str] {
        &GENERAL_OPPONENTS[..4]
    }

    fn canonical(&self, spec: &str) -> Result<String> {
        CustomPlayer::read(spec).map(|(_, spelling)| spelling)
    }

    fn serve(&self, _: &str, _: &str, _: u64) -> Result<()> {
        refuse!(
            "a built-in cannot speak a course's own protocol; name it as a player, and it plays through the rules"
        )
    }
}

/// The result of playing named moves on a copy of the position, and then random ones to the end.
#[derive(Deserialize)]
pub struct Playout {
    /// The seat that made each named move. The list stops early if other dice made a move illegal.
    movers: Vec<usize>,
    /// The legal moves after the named ones.
    legal: Vec<String>,
    winner: Option<usize>,
}

struct LineNode {
    played: String,
    visits: u32,
    reward: f32,
    children: Range<usize>,
}

/// Monte Carlo tree search. A node is a line of moves and not a position, so dice need no nodes.
pub fn search(
    legal: Vec<String>,
    playouts: Option<u32>,
    time_left: Option<Duration>,
    random: &mut Random,
    play_out: impl Fn(&[&str], u64) -> Result<Playout>,
) -> Result<String> {
    let time = time_left
        .map_or(clock::UNTIMED_MOVE, |left| (left / MOVES_EXPECTED).min(clock::UNTIMED_MOVE));
    let began = Instant::now();
    let mut nodes = Vec::new();
    let root = expand(&mut nodes, legal, random);
    for round in 1..=playouts.unwrap_or(MOST_PLAYOUTS) {
        if root.len() == 1 || playouts.is_none() && began.elapsed() >= time {
            break;
        }
        let path = select(&nodes, root.clone(), round);
        let moves: Vec<_> = path.iter().map(|&node| nodes[node].played.as_str()).collect();
        let Playout { movers, legal, winner } = play_out(&moves, random.random::<u32>().into())?;
        for &node in &path {
            nodes[node].visits += 1;
        }
        for (&node, &mover) in path.iter().zip(&movers) {
            nodes[node].reward += winner.map_or(0.5, |winner| f32::from(winner == mover));
        }
        if let Some(&leaf) =
            path.last().filter(|&&leaf| movers.len() == path.len() && nodes[leaf].visits > 1)
        {
            nodes[leaf].children = expand(&mut nodes, legal, random);
        }
    }
    let best = nodes[root].iter().max_by_key(|node| node.visits);
    Ok(best.map(|node| node.played.clone()).unwrap_or_default())
}

fn select(nodes: &[LineNode], mut children: Range<usize>, mut visits: u32) -> Vec<usize> {
    let mut path = Vec::new();
    loop {
        let log_visits = (visits as f32).ln();
        let rated =
            children.map(|at| (at, priority(nodes[at].reward, nodes[at].visits, log_visits)));
        let Some((best, _)) = rated.max_by(|one, other| one.1.total_cmp(&other.1)) else {
            return path;
        };
        path.push(best);
        (children, visits) = (nodes[best].children.clone(), nodes[best].visits);
    }
}

fn expand(nodes: &mut Vec<LineNode>, mut moves: Vec<String>, random: &mut Random) -> Range<usize> {
    moves.shuffle(random);
    let first = nodes.len();
    nodes.extend(moves.into_iter().map(|played| LineNode {
        played,
        visits: 0,
        reward: 0.0,
        children: 0..0,
    }));
    first..nodes.len()
}
