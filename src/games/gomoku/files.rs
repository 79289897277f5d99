//! The course's file protocol. Each bot has its own folder, in which the referee writes the
//! opponent's moves.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bots::game::{Game, Outcome, Seat};
use bots::gomoku::rules::{Gomoku, Point};

use super::folder::BotFolder;
use crate::games::settings;
use crate::model::{Protocol, Reason};
use crate::process::{Channel, Endpoint};
use crate::referee::fault::Fault;
use crate::referee::player::{Forfeit, Player, Situation, Stop, Wire, against_the_rules, illegal};
use crate::support::{Refusal, quote};

const MOVE_FILE: &str = "move_file";
const END_FILE: &str = "end_game";
const HISTORY_FILE: &str = "history_file";
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// How long the course's referee waits for a half-written `h 1` to become `h 12`.
const SETTLING_TIME: Duration = Duration::from_millis(100);
const LONGEST_NAME: usize = 60;
const NO_OPENINGS: &str = "as move_file holds only one move, enter it under another protocol";

pub struct FileProtocol {
    /// The names that the bot has compiled in, if the user gave them as options.
    own_name: Option<String>,
    opponent_name: Option<String>,
    pause: Duration,
    folder: Option<BotFolder>,
}

impl FileProtocol {
    pub fn new(protocol: &Protocol, pause: Duration) -> Result<FileProtocol, Refusal> {
        settings::refuse_options_but(&["name", "opponent"], protocol)?;
        let expected = format!("one word of at most {LONGEST_NAME} characters, without a /");
        let name = |key| {
            let read =
                |name: &str| Some(as_word(name)).filter(|word| word == name && !name.is_empty());
            settings::get(&protocol.options, key, &expected, read)
        };
        Ok(FileProtocol {
            own_name: name("name")?,
            opponent_name: name("opponent")?,
            pause,
            folder: None,
        })
    }

    fn folder(&self) -> Result<&BotFolder> {
        self.folder.as_ref().context("a bot has no folder")
    }

    fn own_name(&self) -> &str {
        self.own_name.as_deref().unwrap_or_default()
    }

    /// A seat's name in the files. The names must differ, or a takeover would not show in them.
    fn name(&self, seat: Seat, now: &Situation<Gomoku>) -> String {
        if seat == now.seat {
            return self.own_name().into();
        }
        let name = self.opponent_name.clone().unwrap_or_else(|| as_word(&now.names[seat]));
        if name.is_empty() || name == self.own_name() { format!("{name}2") } else { name }
    }

    fn go_file(&self, seat: Seat, now: &Situation<Gomoku>) -> String {
        format!("{}.go", self.name(seat, now))
    }

    fn line(&self, ply: usize, now: &Situation<Gomoku>) -> String {
        let (name, at) = (self.name(Seat::BOTH[ply % 2], now), now.history[ply]);
        format!("{name} {} {}\n", at.letter(), at.row() + 1)
    }

    /// Writes the last move to `move_file`, and returns the text written.
    fn write_last_move(&self, now: &Situation<Gomoku>) -> Result<String, Stop> {
        let line = now.history.len().checked_sub(1).map(|ply| self.line(ply, now));
        let line = line.unwrap_or_default();
        self.folder()?.write(MOVE_FILE, &line).map(|()| line)
    }

    /// Waits for the bot to replace `posted` in `move_file`. Bots empty the file first, and write
    /// later.
    fn await_line(
        &self,
        wire: &mut dyn Wire,
        posted: &[u8],
        go_file: &str,
    ) -> Result<Vec<u8>, Stop> {
        let folder = self.folder()?;
        let look =
            || folder.read(MOVE_FILE).map(|found| if found == posted { Vec::new() } else { found });
        let mut has_settled = false;
        loop {
            let waited = wire.wait_for(None, POLL_INTERVAL);
            let mut found = look()?;
            // When time is up, whatever the bot has written is its reply.
            let is_late =
                matches!(&waited, Err(Stop::Fault(fault)) if fault.reason() == Reason::Timeout);
            if is_late && !found.trim_ascii().is_empty() {
                return Ok(found);
            }
            waited?;
            if is_complete(&found) && !has_settled {
                // Bots sleep a little after a move, and move again if the file is still there.
                folder.remove(go_file)?;
                wire.rest(SETTLING_TIME)?;
                found = look()?;
                has_settled = true;
            }
            if is_complete(&found) {
                return Ok(found);
            }
        }
    }
}

impl Player<Gomoku> for FileProtocol {
    fn channel(&self) -> Channel {
        Channel::Folder
    }

    fn take_endpoint(&mut self, endpoint: Endpoint, now: &Situation<Gomoku>) -> Result<(), Stop> {
        let Endpoint::Folder(folder) = endpoint else {
            return Err(anyhow!("a bot has no folder").into());
        };
        let folder = BotFolder(folder);
        self.own_name.get_or_insert_with(|| {
            let entrant = &now.names[now.seat];
            let stem = [".py", ".jar", ".sh"].iter().find_map(|end| entrant.strip_suffix(end));
            as_word(stem.unwrap_or(entrant))
        });
        // Submissions often include files left over from the team's last game.
        let go_files = Seat::BOTH.map(|seat| self.go_file(seat, now));
        for stale in [END_FILE, HISTORY_FILE, &go_files[0], &go_files[1]] {
            folder.remove(stale)?;
        }
        self.folder.insert(folder).write(MOVE_FILE, "")
    }

    fn start(&mut self, wire: &mut dyn Wire, now: &Situation<Gomoku>) -> Result<(), Stop> {
        if now.history.len() > now.seat as usize {
            return Err(Fault::NoOpenings { how_to_opt_in: NO_OPENINGS }.into());
        }
        // The protocol has no ready signal, so a bot that is alive after the pause counts as ready.
        wire.rest(self.pause)?;
        wire.wait_for(None, Duration::ZERO)
    }

    fn alias(&self) -> Option<String> {
        self.own_name.clone()
    }

    /// Lets the bot run after its move: many sleep then, and some must see their `.go` file gone.
    fn follow(&mut self, wire: &mut dyn Wire, now: &Situation<Gomoku>) -> Result<(), Stop> {
        if now.position.to_move() != now.seat && !now.history.is_empty() {
            self.write_last_move(now)?;
            wire.rest(self.pause)?;
        }
        Ok(())
    }

    fn choose(&mut self, wire: &mut dyn Wire, now: &Situation<Gomoku>) -> Result<Point, Stop> {
        let posted = self.write_last_move(now)?;
        let go_file = self.go_file(now.seat, now);
        self.folder()?.write(&go_file, "go!\n")?;
        let written = self.await_line(wire, posted.as_bytes(), &go_file)?;
        let sent = quote(first_line(&written));
        match parse_reply(&written, self.own_name()) {
            FileReply::Move(at) if now.position.is_legal(at) => Ok(at),
            FileReply::Move(at) => {
                Err(against_the_rules(now.position, at, format!("{at} ({sent})")).into())
            }
            FileReply::OffBoard => {
                Err(illegal(now.position, format!("a point off the board ({sent})")).into())
            }
            FileReply::Garbled => {
                let expected =
                    format!("a line such as {}", quote(format!("{} h 8", self.own_name())));
                Err(Fault::BadReply { sent, expected }.into())
            }
        }
    }

    fn finish(
        &mut self,
        wire: &mut dyn Wire,
        now: &Situation<Gomoku>,
        forfeit: Forfeit,
    ) -> Result<(), Stop> {
        let won = |winner: Seat, reason| {
            let [winner, loser] = [winner, winner.other()].map(|seat| self.name(seat, now));
            format!("END: {winner} WINS!  {loser} LOSES!  {reason}\n")
        };
        let verdict = match (forfeit, now.position.outcome()) {
            (Some((loser, fault)), _) => match fault.reason() {
                Reason::IllegalMove | Reason::BadReply => won(loser.other(), "invalid move"),
                _ => won(loser.other(), "out of time"),
            },
            (None, Some(Outcome::Won(winner))) => won(winner, "5 in a row!"),
            (None, _) => "END: TIE! board full!\n".into(),
        };
        self.write_last_move(now)?;
        let folder = self.folder()?;
        folder.write(END_FILE, &verdict)?;
        let history: String = (0..now.history.len()).map(|ply| self.line(ply, now)).collect();
        folder.write(HISTORY_FILE, &history)?;
        // Many bots look for the end only when it is their turn.
        for seat in Seat::BOTH {
            folder.write(&self.go_file(seat, now), "go!\n")?;
        }
        wire.rest(self.pause)
    }

    fn advice(&self, fault: &Fault) -> Option<String> {
        matches!(fault.reason(), Reason::Timeout | Reason::BadReply).then(|| {
            let go_file = quote(format!("{}.go", self.own_name()));
            format!(
                "it must overwrite move_file when {go_file} appears, and if it has other names compiled in, enter it as \
                 files:name=NAME,opponent=NAME:COMMAND"
            )
        })
    }
}

/// The name, made safe for use in a file name and as one field of a line.
fn as_word(name: &str) -> String {
    let fitting = |c: char| if c == '/' || c.is_whitespace() || c.is_control() { '_' } else { c };
    name.chars().map(fitting).take(LONGEST_NAME).collect()
}

fn first_line(contents: &[u8]) -> &[u8] {
    contents.split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii()
}

fn fields(contents: &[u8]) -> Vec<&[u8]> {
    first_line(contents).split(u8::is_ascii_whitespace).filter(|field| !field.is_empty()).collect()
}

/// Whether the first line has all its fields, or has ended without them.
fn is_complete(contents: &[u8]) -> bool {
    let count = fields(contents).len();
    count >= 3 || count > 0 && contents.contains(&b'\n')
}

#[derive(Debug, PartialEq)]
enum FileReply {
    Move(Point),
    OffBoard,
    Garbled,
}

fn parse_reply(contents: &[u8], own_name: &str) -> FileReply {
    let [name, &[letter], row, ..] = fields(contents)[..] else { return FileReply::Garbled };
    let digits = row.strip_prefix(b"-").unwrap_or(row);
    let is_number = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    if name != own_name.as_bytes() || !is_number || letter.is_ascii_digit() {
        return FileReply::Garbled;
    }
    let written = format!("{}{}", char::from(letter), String::from_utf8_lossy(row));
    Gomoku::parse_move(&written).map_or(FileReply::OffBoard, FileReply::Move)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn odd_lines_get_the_right_reading() {
        for line in ["g1 z 1", "g1 h 0", "g1 h -1", "g1 ` 3", "g1 h 99999999999999999999"] {
            assert_eq!(parse_reply(line.as_bytes(), "g1"), FileReply::OffBoard, "{line}");
        }
        for line in ["G1 h 8", "g1 h8", "g1 hh 8", "g1 h x", "g1 7 7", "g1 h 8.0", "\ng1 h 8"] {
            assert_eq!(parse_reply(line.as_bytes(), "g1"), FileReply::Garbled, "{line}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_point_survives_case_spacing_and_further_fields(
            letter in "[a-oA-O]", row in 1..=15, gap in "[ \t]{1,3}", rest in "(\r?\n\\PC*| \\PC*)?",
        ) {
            let line = format!("g1{gap}{letter}{gap}{row}{rest}");
            let expected = Gomoku::parse_move(&format!("{letter}{row}")).unwrap();
            prop_assert!(is_complete(line.as_bytes()));
            prop_assert_eq!(parse_reply(line.as_bytes(), "g1"), FileReply::Move(expected));
        }

        #[test]
        fn what_is_not_whole_is_never_a_move(contents in "[g1h8 \n]{0,9}") {
            let is_move = matches!(parse_reply(contents.as_bytes(), "g"), FileReply::Move(_));
            prop_assert!(is_complete(contents.as_bytes()) || !is_move);
        }

        #[test]
        fn any_name_makes_one_field_and_one_file(name in ".{1,300}") {
            let word = as_word(&name);
            prop_assert_eq!(fields(word.as_bytes()).len(), 1);
            prop_assert!(!word.contains(['/', '\0']) && word.len() + ".go".len() < 256);
        }
    }
}
