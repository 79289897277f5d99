//! Walks a TOML file that a person typed, so that every error can name its line.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::refusal::Refusal;
use super::refusal::refusal;
use super::text::{quote, suggest};

pub type Value<'a> = Spanned<DeValue<'a>>;
type Result<T> = std::result::Result<T, Refusal>;

/// A key that stands for a flag. `value` is as it would be typed after the flag.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Setting {
    pub line: usize,
    pub key: String,
    pub value: String,
}

pub struct TomlFile<'a> {
    path: &'a Path,
    line_ends: Vec<usize>,
}

pub fn error_at(path: &Path, line: usize, cause: impl Display) -> Refusal {
    refusal!("{} line {line}: {cause:#}", path.display())
}

/// Gives the top table to `read`. Errors call the file `path`.
pub fn parse<T>(
    typed: String,
    path: &Path,
    read: impl FnOnce(&TomlFile, &DeTable) -> Result<T>,
) -> Result<T> {
    // Word processors curl quotation marks.
    let text =
        if DeTable::parse(&typed).is_ok() { typed } else { typed.replace(['“', '”'], "\"") };
    let file = TomlFile { path, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
    let table = DeTable::parse(&text).map_err(|cause| {
        let way_out = "write key = \"value\", with text in quotation marks";
        file.error(cause.span().unwrap_or(0..0), format!("{}; {way_out}", cause.message()))
    })?;
    read(&file, table.get_ref())
}

/// Like [`parse`], for a file whose top table may have only the `known` keys.
pub fn parse_as_fields<T>(
    typed: String,
    path: &Path,
    what: &str,
    known: &[&str],
    read: impl FnOnce(&Fields) -> Result<T>,
) -> Result<T> {
    parse(typed, path, |file, table| {
        read(&file.fields(&Spanned::new(0..0, DeValue::Table(table.clone())), what, known)?)
    })
}

/// Keys are matched in any letter case, and with `_` or a space for `-`.
pub fn plain(key: &str) -> String {
    key.trim().to_lowercase().replace(['_', ' '], "-")
}

/// An array's items, or the value itself.
pub fn items<'a, 'i>(value: &'a Value<'i>) -> Vec<&'a Value<'i>> {
    match value.get_ref() {
        DeValue::Array(items) => items.iter().collect(),
        _ => vec![value],
    }
}

impl TomlFile<'_> {
    pub fn line(&self, span: Range<usize>) -> usize {
        self.line_ends.partition_point(|&end| end < span.start) + 1
    }

    pub fn error(&self, span: Range<usize>, cause: impl Display) -> Refusal {
        error_at(self.path, self.line(span), cause)
    }

    pub fn scalar(&self, value: &Value) -> Result<String> {
        Ok(match value.get_ref() {
            DeValue::String(text) => text.trim().into(),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(truth) => truth.to_string(),
            DeValue::Datetime(moment) => moment.to_string(),
            _ => {
                let cause = "this should be one value; write it in quotation marks";
                return Err(self.error(value.span(), cause));
            }
        })
    }

    /// Reads a key of the top table as flags. `tables` are the file's own, besides `[rules]`.
    pub fn settings(&self, key: &str, value: &Value, tables: &[&str]) -> Result<Vec<Setting>> {
        let setting =
            |span, key: &str, value| Setting { line: self.line(span), key: key.into(), value };
        let is_table = |item: &&Value| item.get_ref().is_table();
        match (plain(key).as_str(), value.get_ref()) {
            ("rules", DeValue::Table(rules)) => rules
                .iter()
                .map(|(rule, value)| {
                    let typed = format!("{}={}", rule.get_ref(), self.scalar(value)?);
                    Ok(setting(rule.span(), "rule", typed))
                })
                .collect(),
            _ if items(value).iter().any(is_table) => {
                let way_out = suggest(key, &[tables, &["rules"]].concat());
                Err(self
                    .error(value.span(), format!("there is no table {}; {way_out}", quote(key))))
            }
            (key, _) => {
                let one = |item| setting(value.span(), key, self.scalar(item).unwrap_or_default());
                Ok(items(value).into_iter().map(one).collect())
            }
        }
    }

    /// The values of a table that may have only the `known` keys. `what` names it, as in "a team".
    pub fn fields<'a, 'i>(
        &'a self,
        table: &'a Value<'i>,
        what: &'a str,
        known: &[&str],
    ) -> Result<Fields<'a, 'i>> {
        let DeValue::Table(entries) = table.get_ref() else {
            let cause = format!("{what} is a table; give it keys such as {}", known[0]);
            return Err(self.error(table.span(), cause));
        };
        let mut values = Vec::new();
        for (key, value) in entries {
            let name = plain(key.get_ref());
            if !known.contains(&name.as_str()) {
                let (way_out, name) = (suggest(&name, known), quote(&name));
                let aside = if table.span().is_empty() {
                    ""
                } else {
                    " (settings go above the first table)"
                };
                let cause = format!("{what} has no key {name}{aside}; {way_out}");
                return Err(self.error(key.span(), cause));
            } else if values.iter().any(|(earlier, _)| *earlier == name) {
                return Err(self.error(key.span(), format!("{name} is given twice; remove one")));
            }
            values.push((name, value));
        }
        Ok(Fields { file: self, what, span: table.span(), values })
    }
}

/// One table's values, by their plain keys.
pub struct Fields<'a, 'i> {
    pub file: &'a TomlFile<'a>,
    what: &'a str,
    span: Range<usize>,
    values: Vec<(String, &'a Value<'i>)>,
}

impl<'a, 'i> Fields<'a, 'i> {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|(key, _)| key.as_str())
    }

    pub fn get(&self, key: &str) -> Option<&'a Value<'i>> {
        self.values.iter().find(|(own, _)| own == key).map(|&(_, value)| value)
    }

    /// The key's line, or the table's if it lacks the key.
    pub fn line(&self, key: &str) -> usize {
        self.file.line(self.get(key).map_or(self.span.clone(), Spanned::span))
    }

    pub fn error(&self, key: &str, cause: impl Display) -> Refusal {
        error_at(self.file.path, self.line(key), cause)
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key).map(|value| self.file.scalar(value)).transpose()
    }

    /// The value as `read` parses it. `expected` describes a valid one.
    pub fn parsed<T>(
        &self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(text) = self.text(key)? else { return Ok(None) };
        let refusal =
            || self.error(key, format!("{key} cannot be {}; give {expected}", quote(&text)));
        read(&text).map(Some).ok_or_else(refusal)
    }

    pub fn required<T>(
        &self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T> {
        let lack =
            || self.error(key, format!("{} needs the key {key}; give it {expected}", self.what));
        self.parsed(key, expected, read)?.ok_or_else(lack)
    }

    /// False if the key is missing.
    pub fn is_on(&self, key: &str) -> Result<bool> {
        let truth = self.parsed(key, "true or false", |text| text.to_lowercase().parse().ok())?;
        Ok(truth == Some(true))
    }
}
