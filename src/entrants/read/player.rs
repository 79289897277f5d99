//! Reads the words that name one player.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use anyhow::Result;

use super::{program, repository};
use crate::entrants::deadline::Deadline;
use crate::entrants::files::{archive, command, java, project};
use crate::entrants::submission::{Source, Submission, checked_name};
use crate::games::{self, AnyGame};
use crate::model::Rules;
use crate::support::files::{file_name, resolved, visible_entries};
use crate::support::{closest, list, quote, refusal, refuse};

pub struct PlayerReader<'a> {
    pub game: &'a dyn AnyGame,
    pub rules: &'a Rules,
    /// The deadline for repositories that have none of their own.
    pub deadline: Option<Deadline>,
}

impl PlayerReader<'_> {
    /// Reads one player, with or without `NAME=`.
    pub fn read_named(&self, argument: &str, base: &Path) -> Result<Submission> {
        let Some((name, player)) = split_name(argument).filter(|_| !base.join(argument).exists())
        else {
            return self.read_one(argument, base);
        };
        Ok(Submission {
            name: checked_name(name)?,
            name_is_given: true,
            ..self.read_one(player, base)?
        })
    }

    /// Reads one player. A folder is taken as one team's, even if it looks like a class.
    pub fn read_one(&self, player: &str, base: &Path) -> Result<Submission> {
        let info = self.game.info();
        let path = base.join(player);
        if player.trim().is_empty() {
            refuse!(
                "a player is missing; give a program, a folder or a built-in such as SimplePlayer"
            );
        } else if player.eq_ignore_ascii_case("Human") {
            self.refuse_if_barred("Human")?;
            Ok(Submission::new("Human".into(), Source::Human))
        } else if games::is_builtin(player) {
            let builtin = self.game.builtins().canonical(player)?;
            self.refuse_if_barred(&builtin)?;
            Ok(Submission::new(builtin.clone(), Source::Builtin(builtin)))
        } else if let Some(typed) = player.strip_prefix("listen:") {
            let address = listening_address(typed)?;
            self.game.check_guest(address, self.rules)?;
            Ok(Submission::new("client".into(), Source::Guest(address)))
        } else if let Some(class) = player.strip_prefix("java:") {
            let source = Source::JavaClass {
                class: java::checked_class(class, base, info, java::Reach::UsualPlaces)?,
                folder: resolved(base)?,
            };
            Ok(Submission::new(class.trim().into(), source))
        } else if let Some((protocol, words)) = command::parse_command(player, info)? {
            self.game.check_protocol(&protocol, self.rules)?;
            program::from_command(protocol, words, &resolved(base)?)
        } else if repository::is_repository(player, base) && !path.exists() {
            Ok(repository::submission(player, base, None, self.deadline.clone()))
        } else if path.is_dir() {
            let folder = resolved(&path)?;
            Ok(Submission::new(folder_name(&path, &folder), Source::Folder(folder)))
        } else if archive::is_archive(&path) {
            let files = vec![(resolved(&path)?, file_name(&path))];
            Ok(Submission::new(archive::stem(&path), Source::Files(files)))
        } else if path.is_file()
            && info.hand_in.python.as_ref().is_some_and(|one| one.loader.is_some())
        {
            // A loader looks through the folder that it runs in, so the file gets one to itself.
            let files = vec![(resolved(&path)?, file_name(&path))];
            Ok(Submission::new(file_name(&path), Source::Files(files)))
        } else if path.is_file() {
            program::from_file(&path, player)
        } else {
            Err(self.unknown(player, &path))
        }
    }

    fn refuse_if_barred(&self, player: &str) -> Result<()> {
        match self.game.why_cannot_play(player)? {
            Some(why) => refuse!(
                "{player} cannot play {}, since {why}; give another player",
                self.game.info().name
            ),
            None => Ok(()),
        }
    }

    fn unknown(&self, player: &str, path: &Path) -> anyhow::Error {
        let mut builtins = self.game.builtins().names();
        builtins.push("Human");
        let folder = path.parent().unwrap_or(path);
        let neighbours = visible_entries(folder).unwrap_or_default();
        let known = neighbours.iter().map(|path| file_name(path));
        let known = known.chain(builtins.iter().map(|&name| name.into()));
        let typed = file_name(path);
        // `player.cpp` is near to `player`, but it is the source of the program that is missing.
        let known = known.filter(|name| {
            !name.starts_with(&format!("{typed}.")) || project::could_be_bot(&folder.join(name))
        });
        let way_out = match closest(typed.split(':').next().unwrap_or(&typed), known) {
            Some(likely) => format!("did you mean {}?", quote(likely)),
            None if player.contains(' ') => {
                format!("a command line is written {}", quote(format!("cmd:{player}")))
            }
            None if project::makefile(folder).is_some() => {
                "write . for the bot in the current folder, or run `make` if this is a program that you have not built yet".into()
            }
            None => format!("give a program, a folder, cmd:COMMAND, or one of {}", list(builtins)),
        };
        let place = if player.contains('/') { "" } else { " in this folder" };
        refusal!("no player {}{place}; {way_out}", quote(player)).into()
    }
}

/// Splits `NAME=PLAYER`, where the name has no `:` or `/`.
pub fn split_name(argument: &str) -> Option<(&str, &str)> {
    argument.split_once('=').filter(|(name, _)| !name.contains([':', '/']))
}

/// A port alone is open to this machine only.
fn listening_address(typed: &str) -> Result<SocketAddr> {
    let local = |port: u16| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    Ok(typed.parse().map(local).or_else(|_| typed.parse()).map_err(|_| {
        refusal!(
            "{} is not an address; write listen:9000, or listen:0.0.0.0:9000 for other machines",
            quote(typed)
        )
    })?)
}

/// The folder's name as it was typed, or its real name if `.` or `..` was typed.
pub(super) fn folder_name(typed: &Path, resolved: &Path) -> String {
    file_name(if typed.file_name().is_some() { typed } else { resolved })
}
