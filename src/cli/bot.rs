//! `testgame bot`: a built-in player as an ordinary program.

use anyhow::Result;

use crate::games;

/// Run a built-in player as a program, on stdin and stdout
#[derive(clap::Args)]
#[command(
    after_help = "It speaks CS2's protocol in Othello, and the line protocol in other games. TESTGAME_SEED, a whole number, makes the player's random choices repeat."
)]
pub struct Args {
    /// The player and its options, such as BetterPlayer or SearchPlayer:depth=4
    builtin: String,

    /// The side that it plays: Black or White, or in Nim first or second
    seat: String,

    /// The game that it plays
    #[arg(long, default_value = "othello")]
    game: String,
}

pub fn run(args: Args) -> Result<()> {
    games::find(&args.game)?.builtins().serve(
        &args.builtin,
        &args.seat,
        games::builtins::seed_from_environment()?,
    )
}
