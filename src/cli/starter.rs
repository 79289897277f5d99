//! `testgame starter`: a small working bot to begin from.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::support::files::claim_empty_folder;
use crate::support::output::print;

const CPP: &[(&str, &str)] = &[
    ("Makefile", include_str!("../../bots/starters/cpp/Makefile")),
    ("board.hpp", include_str!("../../bots/starters/cpp/board.hpp")),
    ("player.cpp", include_str!("../../bots/starters/cpp/player.cpp")),
];
const PYTHON: &[(&str, &str)] = &[("bot.py", include_str!("../../bots/starters/python/bot.py"))];

/// Write a small Othello bot that works, to build your own from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  testgame starter cpp mybot\n  testgame check mybot")]
pub struct Args {
    /// What it is written in
    #[arg(ignore_case = true)]
    language: Language,

    /// A new or empty folder
    #[arg(default_value = "mybot")]
    dir: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    #[value(alias = "c++")]
    Cpp,
    Python,
}

pub fn run(args: Args) -> Result<()> {
    let shown = args.dir.display();
    claim_empty_folder(&args.dir)?;
    let files = match args.language {
        Language::Cpp => CPP,
        Language::Python => PYTHON,
    };
    for (name, text) in files {
        fs::write(args.dir.join(name), text).with_context(|| format!("cannot write to {shown}"))?;
    }
    print(&format!("Wrote a bot to {shown}. Try it with: testgame check {shown}"))
}
