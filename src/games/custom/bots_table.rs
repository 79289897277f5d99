//! Reads `[bots]` of `game.toml`, which says how the course's bots are found, started and spoken to.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::python_entry::{PythonEntry, files_of_module, is_identifier};
use super::values::{InnerPath, Label, label, number};
use crate::support::toml::{Spanned, Switch, TomlFile, is_on, text_value};
use crate::support::{Refusal, quote};

type Result<T> = std::result::Result<T, Refusal>;

pub struct Bots {
    pub transport: Transport,
    /// The paths that the bot's file may have in a submission.
    pub files: Vec<PathBuf>,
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
    Python(PythonEntry),
    /// A Java class that has this name, or that implements or extends what has it.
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

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BotsTable {
    transport: Option<TransportName>,
    #[serde(default)]
    file: Vec<InnerPath>,
    arguments: Option<Spanned<Vec<String>>>,
    ready: Option<Spanned<Switch>>,
    port: Option<Spanned<PortNumber>>,
    input: Option<Spanned<FileName>>,
    output: Option<Spanned<FileName>>,
    class: Option<Spanned<Vec<Label>>>,
    entry: Option<Spanned<Vec<Label>>>,
}

/// Each transport, and the keys of `[bots]` that it takes besides `file`.
const TRANSPORTS: [(&str, &[&str]); 6] = [
    ("pipes", &["arguments", "ready"]),
    ("tcp", &["arguments", "ready", "port"]),
    ("arguments", &["arguments"]),
    ("files", &["arguments", "input", "output"]),
    ("python", &["entry", "class"]),
    ("java", &["entry", "class"]),
];

text_value!(FileName(String), "a file's name, with no folder", |text| {
    label(text).filter(|name| !name.contains('/') && !name.starts_with('.'))
});
text_value!(PortNumber(u16), "a number from 1024 to 65535", |text| number(text, 1024..));
text_value!(TransportName(usize), "one of pipes, tcp, arguments, files, python, java", |text| {
    TRANSPORTS.iter().position(|(name, _)| name.eq_ignore_ascii_case(text))
});

/// `shared` is the game's folder of that name, where a loader would lie.
pub fn read(file: &TomlFile, table: Spanned<BotsTable>, shared: Option<&Path>) -> Result<Bots> {
    let (whole, table) = (table.span(), table.into_inner());
    let (name, allowed) = TRANSPORTS[table.transport.map_or(0, |index| index.0)];
    let given = [
        ("arguments", table.arguments.as_ref().map(Spanned::span)),
        ("ready", table.ready.as_ref().map(Spanned::span)),
        ("port", table.port.as_ref().map(Spanned::span)),
        ("input", table.input.as_ref().map(Spanned::span)),
        ("output", table.output.as_ref().map(Spanned::span)),
        ("class", table.class.as_ref().map(Spanned::span)),
        ("entry", table.entry.as_ref().map(Spanned::span)),
    ];
    for (key, span) in given {
        if let Some(span) = span.filter(|_| !allowed.contains(&key)) {
            let cause = format!("{key} does not go with the transport {}; remove it", quote(name));
            return Err(file.error(span, cause));
        }
    }

    let lacks = |key| file.error(whole.clone(), format!("this needs the key {key}; add it"));
    let mut files: Vec<_> = table.file.into_iter().map(|name| name.0).collect();
    let entry_at: Option<Range<usize>> = table.entry.as_ref().map(Spanned::span);
    if let Some(span) = entry_at.clone().filter(|_| table.class.is_some() || !files.is_empty()) {
        return Err(file.error(span, "entry takes the place of file and class; remove those"));
    }
    let named = table.entry.or(table.class).map(Spanned::into_inner).unwrap_or_default();
    let named: Vec<_> = named.into_iter().map(|name| name.0).collect();
    let at_entry = |cause: String| file.error(entry_at.clone().unwrap_or(whole.clone()), cause);
    let transport = match (name, &named[..]) {
        ("tcp", _) => Transport::Tcp { port: table.port.ok_or_else(|| lacks("port"))?.get_ref().0 },
        ("arguments", _) => Transport::Arguments,
        ("files", _) => Transport::Files {
            input: table.input.ok_or_else(|| lacks("input"))?.into_inner().0,
            output: table.output.ok_or_else(|| lacks("output"))?.into_inner().0,
        },
        ("python" | "java", []) => return Err(lacks("entry")),
        ("python", _) if entry_at.is_some() => {
            let entry = python_entry(&named, shared).map_err(at_entry)?;
            files.clone_from(&entry.files);
            Transport::Python(entry)
        }
        ("python", _) => Transport::Python(PythonEntry {
            files: files.clone(),
            are_whole_names: false,
            names: named,
            loader: None,
        }),
        ("java", [class]) if class.split('.').all(is_identifier) && !class.ends_with(".java") => {
            files.clear();
            Transport::Java(class.clone())
        }
        ("java", _) => {
            let cause = "give the name of one Java class or interface, as in \"course.Player\"";
            return Err(at_entry(cause.into()));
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

/// Reads `entry`, whose items are written `module:name`.
fn python_entry(
    entries: &[String],
    shared: Option<&Path>,
) -> std::result::Result<PythonEntry, String> {
    let (mut files, mut names) = (Vec::new(), Vec::new());
    for entry in entries {
        // `import` could not name a module with a hyphen, but a course's loader can.
        let is_module =
            |module: &str| module.split('.').all(|part| is_identifier(&part.replace('-', "_")));
        let parts = entry.split_once(':').filter(|(module, name)| {
            is_module(module) && !module.ends_with(".py") && is_identifier(name)
        });
        let Some((module, name)) = parts else {
            return Err(format!(
                "{} is no entry; write module:name, as in \"agent.program:Agent\" for the class Agent in agent/program.py",
                quote(entry)
            ));
        };
        for file in files_of_module(module) {
            files.push(file);
            names.push(name.to_owned());
        }
    }
    let is_shared = |file: &&PathBuf| shared.is_some_and(|shared| shared.join(file).is_file());
    let loader = files.iter().find(is_shared).cloned();
    Ok(PythonEntry { files, are_whole_names: true, names, loader })
}
