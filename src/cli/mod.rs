//! Arguments and exit codes; one file a command.

mod analyze;
mod bot;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::BadInput;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Analyze(analyze::Args),
    Bot(bot::Args),
    Train(train::Args),
}

pub fn main() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Analyze(args) => analyze::run(args),
        Command::Bot(args) => bot::run(args),
        Command::Train(args) => train::run(args),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(if error.is::<BadInput>() { 2 } else { 1 })
        }
    }
}
