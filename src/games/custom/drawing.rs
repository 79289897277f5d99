//! Draws a custom game from the snapshots in its record, so that the rules need not be run.

use bots::game::Seat;
use console::{measure_text_width, style};

use crate::games::picture::{Frame, Picture};
use crate::model::{GameSoFar, Snapshot};
use crate::support::{printable, printable_lines};

/// The snapshot before each move and after the last. When two moves are made at once, only the
/// second has a snapshot, so the one before it is repeated.
fn snapshots<'a>(game: GameSoFar<'a>, blank: &'a Snapshot) -> impl Iterator<Item = &'a Snapshot> {
    let after = game.moves.iter().map(|played| played.after.as_deref());
    [game.start].into_iter().chain(after).scan(blank, |shown, next| {
        *shown = next.unwrap_or(shown);
        Some(*shown)
    })
}

pub fn movers(game: GameSoFar) -> Vec<Seat> {
    let next = snapshots(game, &Snapshot::default()).last().and_then(|now| now.to_move);
    let seats = game.moves.iter().filter_map(|played| played.seat).chain(next);
    seats.map(|seat| Seat::BOTH[seat % 2]).collect()
}

/// A frame for each snapshot but the first `skip`. The last frame is always included.
pub fn frames(game: GameSoFar, skip: usize) -> Vec<Frame> {
    let (blank, movers) = (Snapshot::default(), movers(game));
    let all: Vec<_> = snapshots(game, &blank).collect();
    let frame = |ply: usize| {
        let Snapshot { rows, caption, scores, .. } = all[ply].clone();
        let last = ply.checked_sub(1).and_then(|before| new_piece(&all[before].rows, &rows));
        let picture =
            Picture { last: last.into_iter().collect(), rows, caption, ..Picture::default() };
        Frame { picture, to_move: movers.get(ply).copied(), scores, legal: Vec::new(), hint: None }
    };
    (skip.min(game.moves.len())..all.len()).map(frame).collect()
}

/// The cell that has been filled between two snapshots, if there is exactly one.
fn new_piece(before: &[String], after: &[String]) -> Option<usize> {
    let width = after.iter().map(|row| row.chars().count()).max()?;
    let mut filled = before.iter().zip(after).enumerate().flat_map(|(row, (before, after))| {
        let cells = before.chars().zip(after.chars()).enumerate();
        cells
            .filter(|&(_, (then, now))| then == '.' && now != '.')
            .map(move |(column, _)| row * width + column)
    });
    filled.next().filter(|_| filled.next().is_none())
}

pub fn board(game: GameSoFar, seats: &[String; 2]) -> String {
    let Some(Frame { picture, scores, .. }) = frames(game, game.moves.len()).pop() else {
        return String::new();
    };
    let width = picture.rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    let line = |(row, cells): (usize, &String)| {
        let cell = |(column, mark): (usize, char)| {
            let text = printable(&mark.to_string());
            let shown = match mark {
                'x' => style("X").red().bold(),
                'o' => style("O").cyan().bold(),
                _ => style(&*text),
            };
            // A wide character takes the place of the bracket after it.
            let [open, close] =
                if picture.last == [row * width + column] { ["[", "]"] } else { [" ", " "] };
            format!("{open}{shown}{}", if measure_text_width(&text) > 1 { "" } else { close })
        };
        cells.chars().enumerate().map(cell).collect::<String>().trim_end().to_owned()
    };
    let mut lines: Vec<_> = picture.rows.iter().enumerate().map(line).collect();
    if !picture.caption.is_empty() {
        lines.push(printable_lines(&picture.caption));
    }
    let [x, o] = if lines.len() > 1 && width > 0 { ["X ", "O "] } else { [""; 2] };
    lines.push(format!("{x}{} {}, {o}{} {}", seats[0], scores[0], seats[1], scores[1]));
    lines.join("\n")
}
