//! The flags that a student needs to play the graded game again, as they can be pasted.

use std::path::Path;

use crate::games;
use crate::model::Entrant;
use crate::store::Ledger;
use crate::support::files::file_name;
use crate::support::{quote, shell_word};

pub struct GameFlags {
    /// Each flag after a space. Empty for the default game with its default rules.
    pub flags: String,
    /// A sentence, after a space, on where the command expects a course's own game.
    pub reminder: String,
}

impl GameFlags {
    /// The flags for a command that is typed in the team's own folder.
    pub fn of(ledger: &Ledger, team: &Entrant) -> GameFlags {
        let (name, tournament) = (&ledger.game().info().name, ledger.tournament());
        let (mut flags, mut reminder) = (String::new(), String::new());
        if let Some(game) = &tournament.game_source {
            let own = Path::new(&team.origin.place);
            // The staff's own path would mean nothing to a student, so only its last part is told.
            let path = match game.strip_prefix(own) {
                Ok(inner) => Path::new(".").join(inner),
                Err(_) => {
                    let folder = file_name(game);
                    reminder =
                        format!(" It needs the course's folder {} beside yours.", quote(&folder));
                    Path::new("..").join(folder)
                }
            };
            flags += &format!(" --game {}", shell_word(path));
        } else if *name != games::default().info().name {
            flags += &format!(" --game {}", shell_word(name));
        }
        for (key, value) in &tournament.settings.rules {
            flags += &format!(" --rule {}", shell_word(format!("{key}={value}")));
        }
        GameFlags { flags, reminder }
    }
}
