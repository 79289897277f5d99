//! Puts a bot behind the adapter that its game's transport needs.

use std::path::Path;

use anyhow::Result;
use bots::game::Seat;

use super::each_move;
use super::manifest::Transport;
use crate::model::Program;
use crate::process::own_executable;

const PYTHON_ADAPTER: &str = include_str!("python/class_adapter.py");
/// Runs the adapter without the bot's folder on Python's path. A team's `random.py` would otherwise
/// be imported in place of the standard module.
const PYTHON_LOADER: &str =
    "import sys; sys.path[:] = filter(None, sys.path); exec(sys.argv.pop(1))";

/// Rewrites the program's command, and lets it read `shared`, the course's code for bots. A Java
/// class needs no change here, since it gets its adapter when it is built.
pub fn adapt(
    program: &mut Program,
    seat: Seat,
    transport: &Transport,
    shared: Option<&Path>,
) -> Result<()> {
    let own = program.command(seat).to_vec();
    program.shown.extend(shared.map(Path::to_owned));
    program.words = match (transport, own.iter().rposition(|word| word.ends_with(".py"))) {
        (Transport::Arguments | Transport::Files { .. }, _) => {
            [vec![own_executable()?.to_string_lossy().into(), each_move::COMMAND.into()], own]
                .concat()
        }
        (Transport::Python(classes), Some(file)) => {
            let interpreter = if file == 0 { &["python3".into()] } else { &own[..file] };
            [
                interpreter,
                &["-c", PYTHON_LOADER, PYTHON_ADAPTER, &own[file]].map(String::from),
                classes,
            ]
            .concat()
        }
        _ => own,
    };
    Ok(())
}
