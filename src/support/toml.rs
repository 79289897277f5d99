//! Reads a TOML file that a person typed into serde structs, with errors that name the line.
//!
//! People write `Time_Limit` for `time-limit`, `"5"` for `5`, and one item where a list is expected.
//! So the parsed document is tidied before serde sees it: keys get one spelling, every single value
//! becomes text, and lone items become lists. A struct's fields are then `String`s, or types made with
//! [`text_value!`] that check the text.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
pub use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::errors::{Refusal, refusal};
use super::text::{list, quote, suggest};

type Result<T> = std::result::Result<T, Refusal>;

/// The settings that are lists, for which an empty list means "none".
const MAY_BE_EMPTY: [&str; 6] = ["share", "pass-env", "rule", "sbatch", "parallel", "allow-host"];

/// Declares a type that is read from one value by `$read`, a `fn(&str) -> Option<$type>`.
/// `$expected` finishes the sentence "give ..." for a value that is turned down.
macro_rules! text_value {
    ($name:ident($type:ty), $expected:expr, $read:expr) => {
        #[derive(Clone, serde::Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(pub $type);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> std::result::Result<Self, String> {
                let read: fn(&str) -> Option<$type> = $read;
                read(&text).map($name).ok_or_else(|| format!("give {}", $expected))
            }
        }
    };
}

pub(crate) use text_value;

text_value!(Switch(bool), "true or false", |text| text.to_lowercase().parse().ok());

/// Whether a switch is there and set to true.
pub fn is_on(switch: &Option<Switch>) -> bool {
    matches!(switch, Some(Switch(true)))
}

/// A key that stands for a command-line flag. `value` is as it would be typed after the flag.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setting {
    pub line: usize,
    pub key: String,
    pub value: String,
}

pub fn error_at(path: &Path, line: usize, cause: impl Display) -> Refusal {
    refusal!("{} line {line}: {cause:#}", path.display())
}

pub struct TomlFile<'a> {
    /// The file's name in messages.
    path: &'a Path,
    line_ends: Vec<usize>,
    /// The keys of the top table that have not been read yet.
    top: DeTable<'static>,
    /// The key of each value, and its text unless it is a list or a table, by the offset where it
    /// starts. Serde's errors give only that offset.
    values: BTreeMap<usize, (String, Option<String>)>,
}

impl<'a> TomlFile<'a> {
    /// Parses and tidies the text. `lists` names the keys, at any depth, that take a list.
    pub fn parse(typed: &str, path: &'a Path, lists: &[&str]) -> Result<TomlFile<'a>> {
        // Word processors curl quotation marks. They are straightened only if the file does not
        // parse as it is, so that a valid file keeps them in its strings.
        let straightened = typed.replace(['“', '”'], "\"");
        let text = if DeTable::parse(typed).is_ok() { typed } else { &straightened };
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut file = TomlFile { path, line_ends, top: DeTable::new(), values: BTreeMap::new() };
        let table = DeTable::parse(text).map_err(|cause| {
            let way_out = "write key = \"value\", with text in quotation marks";
            file.error(cause.span().unwrap_or(0..0), format!("{}; {way_out}", cause.message()))
        })?;
        file.top = file.tidy_table(table.into_inner(), lists)?;
        Ok(file)
    }

    fn tidy_table(&mut self, table: DeTable, lists: &[&str]) -> Result<DeTable<'static>> {
        let mut tidy = DeTable::new();
        for (key, value) in table {
            let name = key.get_ref().trim().to_lowercase().replace(['_', ' '], "-");
            // The keys under `[rules]` are the game's own, and none of them takes a list.
            let mut value =
                self.tidy_value(&name, value, if name == "rules" { &[] } else { lists })?;
            if lists.contains(&name.as_str()) && !value.get_ref().is_array() {
                value = Spanned::new(value.span(), DeValue::Array([value].into_iter().collect()));
            } else if !lists.contains(&name.as_str())
                && let Some([only]) = value.get_ref().as_array().map(|items| &items[..])
                && only.get_ref().is_str()
            {
                value = only.clone();
            }
            if tidy.insert(Spanned::new(key.span(), name.clone().into()), value).is_some() {
                return Err(self.error(key.span(), format!("{name} is given twice; remove one")));
            }
        }
        Ok(tidy)
    }

    fn tidy_value(
        &mut self,
        key: &str,
        value: Spanned<DeValue>,
        lists: &[&str],
    ) -> Result<Spanned<DeValue<'static>>> {
        let span = value.span();
        let tidy = match value.into_inner() {
            DeValue::Table(table) => DeValue::Table(self.tidy_table(table, lists)?),
            DeValue::Array(items) => {
                let items = items.into_iter().map(|item| self.tidy_value(key, item, lists));
                DeValue::Array(items.collect::<Result<_>>()?)
            }
            DeValue::String(text) => DeValue::String(text.trim().to_owned().into()),
            DeValue::Integer(number) => DeValue::String(number.to_string().into()),
            DeValue::Float(number) => DeValue::String(number.to_string().into()),
            DeValue::Boolean(truth) => DeValue::String(truth.to_string().into()),
            DeValue::Datetime(moment) => DeValue::String(moment.to_string().into()),
        };
        self.values.insert(span.start, (key.into(), tidy.as_str().map(String::from)));
        Ok(Spanned::new(span, tidy))
    }

    /// Reads the whole file.
    pub fn read<T: Deserialize<'static>>(&self) -> Result<T> {
        self.deserialize(Spanned::new(0..0, DeValue::Table(self.top.clone())))
    }

    /// Reads one key of the top table, and leaves it out of [`TomlFile::settings`].
    pub fn take<T: Deserialize<'static>>(&mut self, key: &str) -> Result<Option<T>> {
        self.top.remove(key).map(|value| self.deserialize(value)).transpose()
    }

    /// Reads the lists under these keys as one, with the line of each item.
    pub fn take_all<T: Deserialize<'static>>(&mut self, keys: &[&str]) -> Result<Vec<(usize, T)>> {
        let mut all = Vec::new();
        for key in keys {
            let items: Vec<Spanned<T>> = self.take(key)?.unwrap_or_default();
            all.extend(items.into_iter().map(|item| (self.line(item.span()), item.into_inner())));
        }
        Ok(all)
    }

    /// Reads the keys that have not been taken as flags, with a setting for each item of a list.
    /// `tables` names the tables that the file may have besides `[rules]`, to suggest for a
    /// misspelling.
    pub fn settings(mut self, tables: &[&str]) -> Result<Vec<Setting>> {
        let mut settings = Vec::new();
        let rules: Option<BTreeMap<String, Spanned<String>>> = self.take("rules")?;
        for (rule, value) in rules.unwrap_or_default() {
            let line = self.line(value.span());
            settings.push(Setting {
                line,
                key: "rule".into(),
                value: format!("{}={value}", rule.replace('-', "_")),
            });
        }
        for (key, value) in &self.top {
            let key = key.get_ref();
            let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |all| all);
            // An empty list gives no setting, so nothing later could notice a mistake in it.
            if items.is_empty() && !MAY_BE_EMPTY.contains(&key.as_ref()) {
                let cause = format!("{key} is an empty list; give it a value, or remove the line");
                return Err(self.error(value.span(), cause));
            }
            for item in items {
                if item.get_ref().is_table() {
                    let way_out = suggest(key, &[tables, &["rules"]].concat());
                    let cause = format!("there is no table {}; {way_out}", quote(&**key));
                    return Err(self.error(value.span(), cause));
                }
                let (line, value) = (self.line(value.span()), self.deserialize(item.clone())?);
                settings.push(Setting { line, key: key.to_string(), value });
            }
        }
        Ok(settings)
    }

    fn deserialize<T: Deserialize<'static>>(&self, value: Spanned<DeValue<'static>>) -> Result<T> {
        T::deserialize(ValueDeserializer::from(value)).map_err(|cause| {
            let span = cause.span().unwrap_or(0..0);
            self.error(span.clone(), self.reworded(cause.message(), span))
        })
    }

    /// Rewrites serde's message, which is meant for programmers, in the file's terms and with a way
    /// out. Serde has no error kinds, so this goes by the message's text.
    fn reworded(&self, message: &str, span: Range<usize>) -> String {
        let names: Vec<_> = message.split('`').skip(1).step_by(2).collect();
        match (message.split(" `").next(), &names[..], self.values.get(&span.start)) {
            (Some("unknown field"), [key, known @ ..], _) => {
                let first_table = self.values.iter().find(|(_, (_, text))| text.is_none());
                let is_in_table = first_table.is_some_and(|(&start, _)| start < span.start);
                let aside =
                    if is_in_table { " here (settings go above the first table)" } else { "" };
                format!("there is no key {}{aside}; {}", quote(key), suggest(key, known))
            }
            (Some("missing field"), [key], _) => format!("this needs the key {key}; add it"),
            (Some("unknown variant"), [typed, known @ ..], Some((key, _))) => {
                format!("{key} cannot be {}; give one of {}", quote(typed), list(known))
            }
            (_, _, Some((key, _))) if message.ends_with("expected a string") => several_values(key),
            (_, _, Some((key, _))) if message.starts_with("invalid ") => {
                format!("{key} is a table; give it keys and values on the lines under [{key}]")
            }
            (_, _, Some((key, Some(typed)))) => {
                format!("{key} cannot be {}; {message}", quote(typed))
            }
            _ => message.into(),
        }
    }

    pub fn line(&self, span: Range<usize>) -> usize {
        self.line_ends.partition_point(|&end| end < span.start) + 1
    }

    pub fn error(&self, span: Range<usize>, cause: impl Display) -> Refusal {
        error_at(self.path, self.line(span), cause)
    }
}

/// The message for a key that takes one value, but was given a list or a table.
pub fn several_values(key: &str) -> String {
    let way_out = if ["build", "run", "command"].contains(&key) {
        "for several commands, write \"sh -c 'FIRST && SECOND'\""
    } else {
        "write it in one pair of quotation marks"
    };
    format!("{key} takes one value, and not several; {way_out}")
}
