//! `testgame starter`: a small working bot, or game, to begin from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::games::custom::{DATA_MODULE, PYTHON_MODULE};
use crate::support::files::claim_empty_folder;
use crate::support::output::print;
use crate::support::shell_word;

const CPP: &[(&str, &str)] = &[
    ("Makefile", include_str!("starters/cpp/Makefile")),
    ("board.hpp", include_str!("starters/cpp/board.hpp")),
    ("minimax.hpp", include_str!("starters/cpp/minimax.hpp")),
    ("player.cpp", include_str!("starters/cpp/player.cpp")),
    ("testminimax.cpp", include_str!("starters/cpp/testminimax.cpp")),
];
const PYTHON: &[(&str, &str)] = &[
    ("Makefile", include_str!("starters/python/Makefile")),
    ("bot.py", include_str!("starters/python/bot.py")),
    ("testgame.toml", include_str!("starters/python/testgame.toml")),
    ("testminimax.py", include_str!("starters/python/testminimax.py")),
];

const GAME: &[(&str, &str)] = &[
    ("game.toml", include_str!("../../examples/games/connect/game.toml")),
    ("rules.py", include_str!("../../examples/games/connect/rules.py")),
    ("bots/starter/bot.py", include_str!("../../examples/games/connect/bots/starter/bot.py")),
    // This copy is for editors and type checkers. Python gets the module from the executable.
    ("testgame.pyi", PYTHON_MODULE),
    ("testgame_data.pyi", DATA_MODULE),
];

/// Write a small bot, or a small game, to build your own from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  testgame starter cpp mybot\n  testgame check mybot")]
pub struct Args {
    /// A bot in this language, or a game
    #[arg(ignore_case = true)]
    language: Language,

    /// A new or empty folder [default: mybot, or mygame]
    dir: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    #[value(alias = "c++")]
    Cpp,
    Python,
    Game,
}

pub fn run(args: Args) -> Result<()> {
    let (files, usual) = match args.language {
        Language::Cpp => (CPP, "mybot"),
        Language::Python => (PYTHON, "mybot"),
        Language::Game => (GAME, "mygame"),
    };
    let dir = args.dir.unwrap_or(usual.into());
    let shown = dir.display();
    claim_empty_folder(&dir)?;
    for (name, text) in files {
        let file = dir.join(name);
        let made = file.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::write(&file, text))
            .with_context(|| format!("cannot write to {shown}"))?;
    }
    let game = Path::new(".").join(&dir);
    print(&match args.language {
        Language::Game => format!(
            "Wrote a game to {shown}. Try it with:\n  testgame check --game {0}\n  testgame play {0}/bots/starter SimplePlayer --game {0}",
            shell_word(game)
        ),
        _ => format!(
            "Wrote a bot to {shown}. It plays legal moves; each TODO in it marks what is yours to write.\nTry it with:\n  cd {}\n  testgame . SimplePlayer",
            shell_word(&dir)
        ),
    })
}
