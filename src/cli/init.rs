//! `testgame init`: a commented TOML file to start from.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::grading::rubric::{BUILT_IN, RubricFile};
use crate::support::files::extension;
use crate::support::output::{print, print_raw};
use crate::support::{refuse, shell_word};

/// Write a class's settings, a rubric, or the skeleton's launcher
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  testgame init\n  testgame tournament class.toml --out results/final\n  testgame init --rubric cs2-week1 > week1.toml\n  testgame init --launcher > skeleton/testgame.cpp"
)]
pub struct Args {
    /// The commented TOML file of entrants and settings to write [default: class.toml]
    file: Option<PathBuf>,

    /// Print this built-in rubric instead, to start your own from
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with = "file", value_parser = BUILT_IN.map(|(name, _)| name))]
    rubric: Option<String>,

    /// Print a testgame.cpp for CS2's skeleton, with which its ./testgame runs this program
    #[arg(long, conflicts_with_all = ["file", "rubric"])]
    launcher: bool,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(name) = args.rubric {
        return print_raw(RubricFile::read(&name)?.text.as_bytes());
    }
    if args.launcher {
        return print_raw(include_bytes!("starters/launcher.cpp"));
    }
    let file = args.file.unwrap_or("class.toml".into());
    let file = if file.is_dir() { file.join("class.toml") } else { file };
    let shown = file.display();
    // `tournament` would take a file with any other extension for a player.
    if extension(&file) != "toml" && !file.exists() {
        refuse!("{shown} would not be read as settings; give a name that ends in .toml");
    }
    match File::create_new(&file) {
        Ok(mut created) => created.write_all(include_bytes!("class.toml"))?,
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
            refuse!("{shown} exists already; give another name")
        }
        Err(cause) => refuse!("cannot write {shown}: {cause}; give another path"),
    }
    print(&format!(
        "Wrote {shown}. Edit it, and then run: testgame tournament {} --out results/final",
        shell_word(&file)
    ))
}
