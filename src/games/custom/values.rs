//! The kinds of value that both the top of `game.toml` and its `[bots]` have.

use std::ops::RangeBounds;
use std::path::{Component, PathBuf};
use std::str::FromStr;

use crate::support::printable;
use crate::support::toml::text_value;

text_value!(Label(String), "a word or two", label);
text_value!(InnerPath(PathBuf), "a path that stays inside its folder", |text| {
    let path = PathBuf::from(label(text)?.trim_start_matches("./"));
    let is_plain = |step: Component| matches!(step, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
    (path.components().all(is_plain) && path.file_name().is_some()).then_some(path)
});

pub fn number<T: FromStr + PartialOrd>(text: &str, range: impl RangeBounds<T>) -> Option<T> {
    text.parse().ok().filter(|number| range.contains(number))
}

pub fn label(text: &str) -> Option<String> {
    ((1..=100).contains(&text.chars().count()) && printable(text) == text).then(|| text.into())
}
