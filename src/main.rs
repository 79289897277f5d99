//! A referee and tournament runner for game-AI courses.

#[path = "../bots/mod.rs"]
mod bots;
mod cli;
mod error;
mod game;
mod games;
mod input;
mod text;

fn main() -> std::process::ExitCode {
    cli::main()
}
