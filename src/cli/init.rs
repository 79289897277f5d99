//! `testgame init`: a commented TOML file to start from.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::support::error::refuse;
use crate::support::output::print;

/// Write a commented TOML file of a tournament's entrants and settings
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  testgame init\n  testgame tournament class.toml --out results/final"
)]
pub struct Args {
    /// The file to write
    #[arg(default_value = "class.toml")]
    file: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let file = if args.file.is_dir() { args.file.join("class.toml") } else { args.file };
    let shown = file.display();
    match File::create_new(&file) {
        Ok(mut created) => created.write_all(include_bytes!("class.toml"))?,
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
            refuse!("{shown} exists already; give another name")
        }
        Err(cause) => refuse!("cannot write {shown}: {cause}; give another path"),
    }
    print(&format!(
        "Wrote {shown}. Edit it, and then run: testgame tournament {shown} --out results/final"
    ))
}
