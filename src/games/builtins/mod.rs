//! Finds a game's built-in players by name, and runs one as an ordinary bot.
//!
//! The players themselves are in the `bots` crate. This side reads the options that users type and
//! speaks the protocols, because that crate does no input or output. Start with [`Builtins`].

pub mod line_protocol;
pub mod options;

use std::env;
use std::io::{self, BufRead, Read, Write};

use anyhow::Result;
use bots::game::{Game, Seat};
use bots::{Bot, Random};
use rand::SeedableRng;

use self::options::Options;
use super::GameDefinition;
use crate::support::{quote, refusal, refuse, suggest};

/// The longest real request, an Othello opening of a whole game, takes about 400 bytes.
const MOST_LINE_BYTES: usize = 4096;

/// Opponents for a game with none of its own. Tree search plays any game, and gains from each step.
pub const GENERAL_OPPONENTS: &[&str] = &[
    "SimplePlayer",
    "MctsPlayer:playouts=16",
    "MctsPlayer:playouts=64",
    "MctsPlayer:playouts=256",
    "MctsPlayer:playouts=1024",
    "MctsPlayer:playouts=4096",
];

/// Makes a player. This is also called just to check options, so slow work belongs in
/// [`Bot::prepare`].
pub type Build<G> = fn(&mut Options, Random) -> Result<Box<dyn Bot<G>>>;

/// Gives the first seat's expected lead after these moves, or `None` if they are not legal.
pub type LeadEstimator = fn(&[String]) -> Option<f32>;

/// Names the built-in players that could have chosen every move of one seat. The arguments are the
/// game's moves, the seat, and the number of moves that the opening forced.
pub type Lookalikes = fn(&[String], Seat, usize) -> Vec<&'static str>;

pub struct Builtins<G: Game> {
    pub players: &'static [(&'static str, Build<G>)],
    /// Speaks the bot's side of the game's protocol. The second argument is the seat's name.
    pub protocol: fn(&mut dyn Bot<G>, &str) -> Result<()>,
    /// Openings that leave the game even, one on each line, if the game has such a list.
    pub balanced_openings: Option<&'static str>,
    /// Supplies the evaluation graphs of the web pages.
    pub lead_estimator: Option<LeadEstimator>,
    /// Lets the staff be told of a team that plays like a built-in.
    pub lookalikes: Option<Lookalikes>,
    /// See [`AnyBuiltins::varied_opponents`].
    pub varied_opponents: &'static [&'static str],
}

impl<G: GameDefinition> Builtins<G> {
    /// The player that `spec` describes, such as `SearchPlayer:depth=2`.
    pub fn build(&self, spec: &str, seed: u64) -> Result<Box<dyn Bot<G>>> {
        self.read(spec, seed).map(|(_, bot)| bot)
    }

    fn read(&self, spec: &str, seed: u64) -> Result<(Options, Box<dyn Bot<G>>)> {
        let (typed, settings) = options::split(spec);
        let found = self.players.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
        let (name, build) = found.ok_or_else(|| {
            let way_out = suggest(typed, &self.names());
            refusal!("no built-in player {} for {}; {way_out}", quote(typed), G::info().name)
        })?;
        let mut options = Options::parse(name, settings)?;
        let bot = build(&mut options, Random::seed_from_u64(seed))?;
        options.refuse_unknown()?;
        Ok((options, bot))
    }
}

/// [`Builtins`] without the game's type. A `spec` is a player's name with any options.
pub trait AnyBuiltins {
    fn names(&self) -> Vec<&str>;
    fn balanced_openings(&self) -> Option<&str> {
        None
    }
    fn lead_estimator(&self) -> Option<LeadEstimator> {
        None
    }
    fn lookalikes(&self) -> Option<Lookalikes> {
        None
    }
    /// Quick players whose games differ with the seed, from the weakest to the strongest. `compare`
    /// measures bots against them.
    fn varied_opponents(&self) -> &[&str];
    /// Checks the name and options, and spells them in the standard way.
    fn canonical(&self, spec: &str) -> Result<String>;
    /// Plays one game on stdin and stdout.
    fn serve(&self, spec: &str, seat: &str, seed: u64) -> Result<()>;

    fn has(&self, spec: &str) -> bool {
        let (name, _) = options::split(spec);
        self.names().iter().any(|known| known.eq_ignore_ascii_case(name))
    }
}

impl<G: GameDefinition> AnyBuiltins for Builtins<G> {
    fn names(&self) -> Vec<&str> {
        self.players.iter().map(|(name, _)| *name).collect()
    }

    fn balanced_openings(&self) -> Option<&str> {
        self.balanced_openings
    }

    fn lead_estimator(&self) -> Option<LeadEstimator> {
        self.lead_estimator
    }

    fn lookalikes(&self) -> Option<Lookalikes> {
        self.lookalikes
    }

    fn varied_opponents(&self) -> &[&str] {
        self.varied_opponents
    }

    fn canonical(&self, spec: &str) -> Result<String> {
        self.read(spec, 0).map(|(options, _)| options.to_string())
    }

    fn serve(&self, spec: &str, seat: &str, seed: u64) -> Result<()> {
        (self.protocol)(self.build(spec, seed)?.as_mut(), seat)
    }
}

/// The seed that the referee passed down, or else a fresh one.
pub fn seed_from_environment() -> Result<u64> {
    let Some(text) = env::var_os("TESTGAME_SEED") else { return Ok(rand::random()) };
    Ok(text.to_str().and_then(|text| text.trim().parse().ok()).ok_or_else(|| {
        let text = quote(text.as_encoded_bytes());
        refusal!("TESTGAME_SEED is {text}; set it to a whole number such as 7, or unset it")
    })?)
}

/// SimplePlayer, for any game.
pub fn simple<G: Game>(_: &mut Options, random: Random) -> Result<Box<dyn Bot<G>>> {
    Ok(bots::simple::player(random))
}

/// Gives `respond` the words of each line until stdin closes, and prints any reply. `usage` says
/// what the protocol's requests are, for the refusal of a line that is too long.
pub fn answer_each(
    usage: &str,
    mut respond: impl FnMut(&[&str]) -> Result<Option<String>>,
) -> Result<()> {
    let (mut stdin, mut stdout) = (io::stdin().lock(), io::stdout().lock());
    while let Some(line) = stdin.by_ref().take(MOST_LINE_BYTES as u64 + 1).split(b'\n').next() {
        let line = line?;
        if line.len() > MOST_LINE_BYTES {
            refuse!("a line is over the limit of {MOST_LINE_BYTES} bytes; {usage}");
        }
        let text = String::from_utf8_lossy(&line);
        let reply = respond(&text.split_whitespace().collect::<Vec<_>>())
            .map_err(|cause| refusal!("cannot follow {}: {cause}", quote(&line)))?;
        if let Some(reply) = reply {
            writeln!(stdout, "{reply}")?;
        }
    }
    Ok(())
}
