//! Reads `game.toml`, which says all that is known of a game without running its rules.

use std::path::Path;

use crate::model::settings::{Charge, Limits, Rules};
use crate::model::units::Millis;
use crate::support::refusal::Refusal;
use crate::support::text::{list, printable, quote};
use crate::support::toml::{self, Fields, items, plain};

type Result<T> = std::result::Result<T, Refusal>;

const KEYS: [&str; 18] = [
    "name",
    "run",
    "seats",
    "players",
    "chance",
    "hidden",
    "warnings",
    "most-moves",
    "score-unit",
    "clock",
    "move-limit",
    "increment",
    "charge",
    "init-limit",
    "memory",
    "rules-limit",
    "rules",
    "bots",
];
/// Keys that land under `[rules]` when they are added at the end of a file.
const NOT_RULES: [&str; 9] = [
    "chance",
    "hidden",
    "warnings",
    "most-moves",
    "score-unit",
    "clock",
    "move-limit",
    "init-limit",
    "rules-limit",
];
/// Each transport, and the keys of `[bots]` that it takes besides `file`.
const TRANSPORTS: [(&str, &[&str]); 6] = [
    ("pipes", &["arguments", "ready"]),
    ("tcp", &["arguments", "ready", "port"]),
    ("arguments", &["arguments"]),
    ("files", &["arguments", "input", "output"]),
    ("python", &["class"]),
    ("java", &["class"]),
];
const A_TIME: &str = "a time with its unit, like \"10s\"";
const A_FILE: &str = "a file's name, with no folder";

pub struct Manifest {
    pub name: String,
    /// The command of the rules.
    pub run: Vec<String>,
    pub seats: [String; 2],
    pub chance: bool,
    pub hidden: bool,
    pub warnings: usize,
    /// In one game, by both sides.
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
    /// The names that the class may have.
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

impl Manifest {
    /// Errors call the file `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Manifest> {
        toml::parse_as_fields(text.into(), path, "a game", &KEYS, |fields| {
            let flag = |key| fields.is_on(key);
            let count = |key, most: usize| {
                let read = |text: &str| text.parse().ok().filter(|&count| count <= most);
                fields.parsed(key, &format!("a whole number up to {most}"), read)
            };
            Ok(Manifest {
                name: fields.required("name", "a word or two", label)?,
                run: run(fields)?,
                seats: seats(fields)?,
                chance: flag("chance")?,
                hidden: flag("hidden")?,
                warnings: count("warnings", 1_000_000)?.unwrap_or(0),
                most_moves: count("most-moves", 100_000)?.unwrap_or(1000),
                score_unit: fields
                    .parsed("score-unit", "a word", label)?
                    .unwrap_or("points".into()),
                limits: limits(fields)?,
                rules_limit: fields
                    .parsed("rules-limit", A_TIME, time)?
                    .unwrap_or(Millis::seconds(10)),
                rules: rules(fields)?,
                bots: bots(fields)?,
            })
        })
    }
}

fn run(fields: &Fields) -> Result<Vec<String>> {
    let command = |text: &str| shlex::split(text).filter(|words| !words.is_empty());
    let words: Vec<String> =
        fields.required("run", "the command of the rules, like \"python3 rules.py\"", command)?;
    let is_not_copied =
        |word: &&String| word.trim_start_matches("./").starts_with('.') && word.len() > 1;
    match words.iter().find(is_not_copied) {
        Some(path) => Err(fields.error(
            "run",
            format!(
                "a results folder's copy of the game would lack {}; give its absolute path",
                quote(path)
            ),
        )),
        None => Ok(words),
    }
}

fn label(text: &str) -> Option<String> {
    ((1..=100).contains(&text.chars().count()) && printable(text) == text).then(|| text.into())
}

/// A bare number would be milliseconds, where seconds are surely meant.
fn time(text: &str) -> Option<Millis> {
    text.parse().ok().filter(|_| text.ends_with(char::is_alphabetic))
}

fn texts(fields: &Fields, key: &str) -> Result<Vec<String>> {
    fields
        .get(key)
        .map(items)
        .unwrap_or_default()
        .into_iter()
        .map(|item| fields.file.scalar(item))
        .collect()
}

fn seats(fields: &Fields) -> Result<[String; 2]> {
    const ONLY_TWO: &str =
        "testgame plays games of two entrants; one of them can play several hands";
    if fields.text("players")?.is_some_and(|players| players != "2") {
        return Err(fields.error("players", ONLY_TWO));
    }
    match &texts(fields, "seats")?[..] {
        [] => Ok(["first", "second"].map(String::from)),
        [first, second] => match label(first).zip(label(second)) {
            Some((first, second)) if first != second => Ok([first, second]),
            _ => Err(fields.error("seats", "each seat needs a short name of its own")),
        },
        seats => {
            Err(fields.error("seats", format!("there are {} seats, and {ONLY_TWO}", seats.len())))
        }
    }
}

fn limits(fields: &Fields) -> Result<Limits> {
    let times = ["clock", "move-limit", "increment", "init-limit"]
        .map(|key| fields.parsed(key, A_TIME, time));
    let [clock, move_limit, increment, init_limit] = times;
    let (clock, increment, usual) = (clock?, increment?, Limits::DEFAULT);
    if clock.is_none() && increment.is_some() {
        return Err(
            fields.error("increment", "an increment adds to a clock, and there is none; add clock")
        );
    }
    let charge = |text: &str| serde_json::from_value::<Charge>(text.to_lowercase().into()).ok();
    Ok(Limits {
        clock,
        // A tournament has to end.
        move_limit: move_limit?.or(clock.is_none().then_some(Millis::seconds(10))),
        increment,
        init_limit: init_limit?.unwrap_or(usual.init_limit),
        charge: fields.parsed("charge", "wall or cpu", charge)?.unwrap_or(usual.charge),
        memory: fields
            .parsed("memory", "a size like \"768M\"", |text| text.parse().ok())?
            .unwrap_or(usual.memory),
        ..usual
    })
}

fn rules(fields: &Fields) -> Result<Rules> {
    let Some(value) = fields.get("rules") else { return Ok(Rules::new()) };
    let lack = || {
        fields.error("rules", "[rules] is a table of the game's settings; the command goes in run")
    };
    let table = value.get_ref().as_table().ok_or_else(lack)?;
    table
        .iter()
        .map(|(key, value)| {
            let name = plain(key.get_ref());
            if NOT_RULES.contains(&name.as_str()) && fields.get(&name).is_none() {
                let cause = format!("{name} has no effect under [rules]; move it above that line");
                return Err(fields.file.error(key.span(), cause));
            }
            Ok((name.replace('-', "_"), fields.file.scalar(value)?))
        })
        .collect()
}

fn bots(game: &Fields) -> Result<Bots> {
    let Some(table) = game.get("bots") else {
        return Ok(Bots {
            transport: Transport::Pipes,
            files: Vec::new(),
            arguments: Vec::new(),
            says_ready: false,
        });
    };
    let known = ["transport", "file", "arguments", "ready", "port", "input", "output", "class"];
    let fields = &game.file.fields(table, "[bots]", &known)?;
    let expected = format!("one of {}", list(TRANSPORTS.map(|(name, _)| name)));
    let named =
        |text: &str| TRANSPORTS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    let (name, keys) = fields.parsed("transport", &expected, named)?.unwrap_or(TRANSPORTS[0]);
    if let Some(stray) = fields.keys().find(|key| !keys.contains(key) && !known[..2].contains(key))
    {
        return Err(fields.error(
            stray,
            format!("{stray} does not go with the transport {}; remove it", quote(name)),
        ));
    }
    let file_name =
        |text: &str| label(text).filter(|name| !name.contains('/') && !name.starts_with('.'));
    let (mut files, classes) = (texts(fields, "file")?, texts(fields, "class")?);
    if let Some(odd) = files.iter().find(|name| file_name(name).is_none()) {
        return Err(fields.error("file", format!("file cannot be {}; give {A_FILE}", quote(odd))));
    }
    let transport = match name {
        "tcp" => {
            let port = |text: &str| text.parse().ok().filter(|&port| port >= 1024);
            Transport::Tcp { port: fields.required("port", "a number from 1024 to 65535", port)? }
        }
        "arguments" => Transport::Arguments,
        "files" => Transport::Files {
            input: fields.required("input", A_FILE, file_name)?,
            output: fields.required("output", A_FILE, file_name)?,
        },
        "python" if !classes.is_empty() => Transport::Python(classes),
        "python" | "java" => {
            let class = fields.required("class", "the name of the students' class", label)?;
            files = vec![format!("{class}.java")];
            Transport::Java(class)
        }
        _ => Transport::Pipes,
    };
    let arguments = texts(fields, "arguments")?;
    let is_unfilled = |word: &&String| {
        let name = word.split_once('{').and_then(|(_, rest)| Some(rest.split_once('}')?.0));
        name.is_some_and(|name| match name {
            "seat" => false,
            "port" => !matches!(transport, Transport::Tcp { .. }),
            other => !other.is_empty() && other.chars().all(char::is_alphabetic),
        })
    };
    if let Some(word) = arguments.iter().find(is_unfilled) {
        let cause =
            format!("{} would not be filled in; write {{seat}}, or {{port}} with tcp", quote(word));
        return Err(fields.error("arguments", cause));
    }
    Ok(Bots { transport, files, arguments, says_ready: fields.is_on("ready")? })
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
