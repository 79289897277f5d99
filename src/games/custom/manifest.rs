//! Reads `game.toml`, which says all that is known of a game without running its rules.

use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;

use crate::model::{Bytes, Charge, Limits, Millis, Rules, Time};
use crate::support::toml::{Spanned, Switch, TomlFile, is_on, text_value};
use crate::support::{Refusal, printable, quote};

type Result<T> = std::result::Result<T, Refusal>;

pub struct Manifest {
    pub name: String,
    /// The command that starts the rules program.
    pub run: Vec<String>,
    pub seats: [String; 2],
    pub chance: bool,
    pub hidden: bool,
    pub warnings: usize,
    /// The most moves that one game may have, counting both sides.
    pub most_moves: usize,
    pub score_unit: String,
    pub limits: Limits,
    /// How long the rules may take over one request.
    pub rules_limit: Millis,
    /// The game's own settings, with their defaults.
    pub rules: Rules,
    pub bots: Bots,
}

/// How the course's bots are found, started and spoken to.
pub struct Bots {
    pub transport: Transport,
    /// The names that a submission's bot may have.
    pub files: Vec<String>,
    pub arguments: Vec<String>,
    /// Whether a bot sends a line when it is ready.
    pub says_ready: bool,
}

#[derive(Clone, PartialEq)]
pub enum Transport {
    Pipes,
    Tcp {
        port: u16,
    },
    Arguments,
    Files {
        input: String,
        output: String,
    },
    /// A Python class, which has one of these names.
    Python(Vec<String>),
    Java(String),
}

impl Transport {
    pub fn name(&self) -> &'static str {
        match self {
            Transport::Pipes => "pipes",
            Transport::Tcp { .. } => "tcp",
            Transport::Arguments => "arguments",
            Transport::Files { .. } => "files",
            Transport::Python(_) => "python",
            Transport::Java(_) => "java",
        }
    }

    pub fn is_class(&self) -> bool {
        matches!(self, Transport::Python(_) | Transport::Java(_))
    }
}

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct GameTable {
    name: Label,
    run: Spanned<RulesCommand>,
    seats: Option<Spanned<Vec<Label>>>,
    #[expect(dead_code, reason = "it is only checked")]
    players: Option<TwoPlayers>,
    chance: Option<Switch>,
    hidden: Option<Switch>,
    warnings: Option<Warnings>,
    most_moves: Option<MostMoves>,
    score_unit: Option<Label>,
    clock: Option<Time>,
    move_limit: Option<Time>,
    increment: Option<Spanned<Time>>,
    charge: Option<ChargeName>,
    init_limit: Option<Time>,
    memory: Option<Size>,
    rules_limit: Option<Time>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, String>,
    bots: Option<Spanned<BotsTable>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct BotsTable {
    transport: Option<TransportName>,
    #[serde(default)]
    file: Vec<FileName>,
    arguments: Option<Spanned<Vec<String>>>,
    ready: Option<Spanned<Switch>>,
    port: Option<Spanned<PortNumber>>,
    input: Option<Spanned<FileName>>,
    output: Option<Spanned<FileName>>,
    class: Option<Spanned<Vec<Label>>>,
}

const ONLY_TWO: &str = "testgame plays games of two entrants; one of them can play several hands";

/// Each transport, and the keys of `[bots]` that it takes besides `file`.
const TRANSPORTS: [(&str, &[&str]); 6] = [
    ("pipes", &["arguments", "ready"]),
    ("tcp", &["arguments", "ready", "port"]),
    ("arguments", &["arguments"]),
    ("files", &["arguments", "input", "output"]),
    ("python", &["class"]),
    ("java", &["class"]),
];

text_value!(Label(String), "a word or two", label);
text_value!(FileName(String), "a file's name, with no folder", |text| {
    label(text).filter(|name| !name.contains('/') && !name.starts_with('.'))
});
text_value!(
    RulesCommand(Vec<String>),
    "the command of the rules, like \"python3 rules.py\"",
    |text| { shlex::split(text).filter(|words| !words.is_empty()) }
);
text_value!(TwoPlayers(()), format!("2, since {ONLY_TWO}"), |text| (text == "2").then_some(()));
text_value!(Warnings(usize), "a whole number up to 1000000", |text| number(text, ..=1_000_000));
text_value!(MostMoves(usize), "a whole number up to 100000", |text| number(text, ..=100_000));
text_value!(ChargeName(Charge), "wall or cpu", |text| text.parse().ok());
text_value!(Size(Bytes), "a size like \"768M\"", |text| text.parse().ok());
text_value!(PortNumber(u16), "a number from 1024 to 65535", |text| number(text, 1024..));
text_value!(TransportName(usize), "one of pipes, tcp, arguments, files, python, java", |text| {
    TRANSPORTS.iter().position(|(name, _)| name.eq_ignore_ascii_case(text))
});

fn number<T: FromStr + PartialOrd>(text: &str, range: impl RangeBounds<T>) -> Option<T> {
    text.parse().ok().filter(|number| range.contains(number))
}

fn label(text: &str) -> Option<String> {
    ((1..=100).contains(&text.chars().count()) && printable(text) == text).then(|| text.into())
}

impl Manifest {
    /// `path` is the name that errors give the file.
    pub fn parse(text: &str, path: &Path) -> Result<Manifest> {
        let file = TomlFile::parse(text, path, &["seats", "file", "class", "arguments"])?;
        let game: GameTable = file.read()?;
        Ok(Manifest {
            run: game.run(&file)?,
            seats: game.seats(&file)?,
            limits: game.limits(&file)?,
            rules: game.rules(&file)?,
            chance: is_on(&game.chance),
            hidden: is_on(&game.hidden),
            name: game.name.0,
            warnings: game.warnings.map_or(0, |count| count.0),
            most_moves: game.most_moves.map_or(1000, |count| count.0),
            score_unit: game.score_unit.map_or("points".into(), |unit| unit.0),
            rules_limit: game.rules_limit.map_or(Millis::seconds(10), |time| time.0),
            bots: bots(&file, game.bots.unwrap_or(Spanned::new(0..0, BotsTable::default())))?,
        })
    }
}

impl GameTable {
    fn run(&self, file: &TomlFile) -> Result<Vec<String>> {
        let words = &self.run.get_ref().0;
        let is_not_copied =
            |word: &&String| word.trim_start_matches("./").starts_with('.') && word.len() > 1;
        if let Some(path) = words.iter().find(is_not_copied) {
            let cause = format!(
                "a results folder's copy of the game would lack {}; give its absolute path",
                quote(path)
            );
            return Err(file.error(self.run.span(), cause));
        }
        Ok(words.clone())
    }

    fn seats(&self, file: &TomlFile) -> Result<[String; 2]> {
        let Some(seats) = self.seats.as_ref().filter(|seats| !seats.get_ref().is_empty()) else {
            return Ok(["first", "second"].map(String::from));
        };
        let cause = match &seats.get_ref()[..] {
            [Label(first), Label(second)] if first != second => {
                return Ok([first.clone(), second.clone()]);
            }
            [_, _] => "each seat needs a short name of its own".into(),
            seats => format!("there are {} seats, and {ONLY_TWO}", seats.len()),
        };
        Err(file.error(seats.span(), cause))
    }

    fn limits(&self, file: &TomlFile) -> Result<Limits> {
        let time = |key: &Option<Time>| key.as_ref().map(|time| time.0);
        let (clock, usual) = (time(&self.clock), Limits::DEFAULT);
        if let (None, Some(increment)) = (clock, &self.increment) {
            let cause = "an increment adds to a clock, and there is none; add clock";
            return Err(file.error(increment.span(), cause));
        }
        Ok(Limits {
            clock,
            // A game with no clock still needs some limit, or a tournament might never end.
            move_limit: time(&self.move_limit).or(clock.is_none().then_some(Millis::seconds(10))),
            increment: self.increment.as_ref().map(|time| time.get_ref().0),
            init_limit: time(&self.init_limit).unwrap_or(usual.init_limit),
            charge: self.charge.as_ref().map_or(usual.charge, |charge| charge.0),
            memory: self.memory.as_ref().map_or(usual.memory, |size| size.0),
            ..usual
        })
    }

    /// Reads `[rules]`. A key that someone adds at the end of the file lands in that table, where
    /// it has no effect. So a rule may be named like a top-level key only if that key is also set
    /// above.
    fn rules(&self, file: &TomlFile) -> Result<Rules> {
        let top_keys = [
            ("chance", self.chance.is_some()),
            ("hidden", self.hidden.is_some()),
            ("warnings", self.warnings.is_some()),
            ("most-moves", self.most_moves.is_some()),
            ("score-unit", self.score_unit.is_some()),
            ("clock", self.clock.is_some()),
            ("move-limit", self.move_limit.is_some()),
            ("init-limit", self.init_limit.is_some()),
            ("rules-limit", self.rules_limit.is_some()),
        ];
        let mut rules = Rules::new();
        for (key, value) in &self.rules {
            if top_keys.contains(&(key.get_ref(), false)) {
                let cause = format!("{key} has no effect under [rules]; move it above that line");
                return Err(file.error(key.span(), cause));
            }
            rules.insert(key.get_ref().replace('-', "_"), value.clone());
        }
        Ok(rules)
    }
}

fn bots(file: &TomlFile, table: Spanned<BotsTable>) -> Result<Bots> {
    let (whole, table) = (table.span(), table.into_inner());
    let (name, allowed) = TRANSPORTS[table.transport.map_or(0, |index| index.0)];
    let given = [
        ("arguments", table.arguments.as_ref().map(Spanned::span)),
        ("ready", table.ready.as_ref().map(Spanned::span)),
        ("port", table.port.as_ref().map(Spanned::span)),
        ("input", table.input.as_ref().map(Spanned::span)),
        ("output", table.output.as_ref().map(Spanned::span)),
        ("class", table.class.as_ref().map(Spanned::span)),
    ];
    for (key, span) in given {
        if let Some(span) = span.filter(|_| !allowed.contains(&key)) {
            let cause = format!("{key} does not go with the transport {}; remove it", quote(name));
            return Err(file.error(span, cause));
        }
    }

    let lacks = |key| file.error(whole.clone(), format!("this needs the key {key}; add it"));
    let mut files: Vec<_> = table.file.into_iter().map(|name| name.0).collect();
    let classes = table.class.map(Spanned::into_inner).unwrap_or_default();
    let classes: Vec<_> = classes.into_iter().map(|class| class.0).collect();
    let transport = match (name, &classes[..]) {
        ("tcp", _) => Transport::Tcp { port: table.port.ok_or_else(|| lacks("port"))?.get_ref().0 },
        ("arguments", _) => Transport::Arguments,
        ("files", _) => Transport::Files {
            input: table.input.ok_or_else(|| lacks("input"))?.into_inner().0,
            output: table.output.ok_or_else(|| lacks("output"))?.into_inner().0,
        },
        ("python" | "java", []) => return Err(lacks("class")),
        ("python", _) => Transport::Python(classes),
        ("java", [class]) => {
            files = vec![format!("{class}.java")];
            Transport::Java(class.clone())
        }
        ("java", _) => {
            let cause = "a Java bot is one class; give only its name";
            return Err(file.error(whole, cause));
        }
        _ => Transport::Pipes,
    };

    let arguments = table.arguments.unwrap_or(Spanned::new(0..0, Vec::new()));
    let is_unfilled = |word: &&String| {
        let name = word.split_once('{').and_then(|(_, rest)| Some(rest.split_once('}')?.0));
        name.is_some_and(|name| match name {
            "seat" => false,
            "port" => !matches!(transport, Transport::Tcp { .. }),
            other => !other.is_empty() && other.chars().all(char::is_alphabetic),
        })
    };
    if let Some(word) = arguments.get_ref().iter().find(is_unfilled) {
        let cause =
            format!("{} would not be filled in; write {{seat}}, or {{port}} with tcp", quote(word));
        return Err(file.error(arguments.span(), cause));
    }
    let says_ready = is_on(&table.ready.map(Spanned::into_inner));
    Ok(Bots { transport, files, arguments: arguments.into_inner(), says_ready })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_manifest_with_a_slip_is_read_or_refused_with_a_line(
            at: prop::sample::Index,
            cut in 0..12usize,
            slip in "[ -~\n]{0,3}",
        ) {
            let mut text = include_str!("../../../examples/games/bids/game.toml").to_owned();
            let at = at.index(text.len() - cut);
            text.replace_range(at..at + cut, &slip);
            match Manifest::parse(&text, Path::new("game.toml")) {
                Ok(game) => prop_assert!(game.seats[0] != game.seats[1] && !game.run.is_empty()),
                Err(refusal) => prop_assert!(refusal.0.starts_with("game.toml line "), "{refusal}"),
            }
        }
    }
}
