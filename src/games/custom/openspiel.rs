//! Turns a game of the installed OpenSpiel into a custom game, with our adapter as its rules.

use anyhow::Result;
use serde::Deserialize;

use super::rules_process::RulesProcess;
use super::runtime::Runtime;
use crate::games::package::Package;
use crate::model::Millis;
use crate::support::{printable, quote, refuse};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Description {
    Manifest(String),
    Refused(String),
}

/// `name` is written as OpenSpiel takes it, such as `go(board_size=5)`.
pub fn package(name: &str) -> Result<Package> {
    let words = ["python3", "-m", "testgame_openspiel", "describe", name].map(String::from);
    let typed = format!("openspiel:{name}");
    match RulesProcess::start(&words, None, &Runtime::default())?
        .exchange(&[], Millis::seconds(60))?
    {
        Description::Manifest(text) => Ok(Package::generated(text, &typed)),
        Description::Refused(why) => refuse!("cannot play {}: {}", quote(typed), printable(&why)),
    }
}
