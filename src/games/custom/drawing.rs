//! Draws a custom game from the snapshots in its record, so that the rules need not be run.

use bots::game::Seat;

use super::{layout, text_board};
use crate::games::picture::{Frame, Picture};
use crate::model::{GameSoFar, MoveRecord, Snapshot};
use crate::support::printable_lines;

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
    let next = match game.moves.last() {
        Some(MoveRecord { seat: Some(seat), after: None, .. }) => Some(seat + 1),
        _ => snapshots(game, &Snapshot::default()).last().and_then(|now| now.to_move),
    };
    let seats = game.moves.iter().filter_map(|played| played.seat).chain(next);
    seats.map(|seat| Seat::BOTH[seat % 2]).collect()
}

/// A frame for each snapshot but the first `skip`. The last frame is always included.
pub fn frames(game: GameSoFar, skip: usize) -> Vec<Frame> {
    let (blank, movers) = (Snapshot::default(), movers(game));
    let all: Vec<_> = snapshots(game, &blank).collect();
    let first = skip.min(game.moves.len());
    let frame = |ply: usize| {
        let Snapshot { rows, caption, scores, .. } = all[ply];
        let since = if ply == first { 0 } else { ply };
        let layout = all[since..=ply].iter().rev().find_map(|earlier| earlier.layout.as_deref());
        let picture = Picture {
            last: ply.checked_sub(1).map_or(Vec::new(), |before| touched(&all[before].rows, rows)),
            rows: rows.clone(),
            layout: layout.cloned(),
            caption: caption.clone(),
            ..Picture::default()
        };
        Frame { picture, to_move: movers.get(ply).copied(), scores: *scores, ..Frame::default() }
    };
    (first..all.len()).map(frame).collect()
}

/// The cell that a move has filled and the cell that a piece has left, each if there is only one.
fn touched(before: &[String], after: &[String]) -> Vec<usize> {
    let width = layout::width(after);
    let only_cell = |has_changed: fn(char, char) -> bool| {
        let rows = before.iter().zip(after).enumerate();
        let mut changed = rows.flat_map(|(row, (before, after))| {
            let cells = before.chars().zip(after.chars()).enumerate();
            cells
                .filter(move |&(_, (then, now))| has_changed(then, now))
                .map(move |(column, _)| row * width + column)
        });
        changed.next().filter(|_| changed.next().is_none())
    };
    let filled = only_cell(|then, now| then == '.' && now != '.');
    let left = only_cell(|then, now| matches!(then, 'x' | 'o') && now == '.');
    filled.into_iter().chain(left).collect()
}

pub fn board(game: GameSoFar, seats: &[String; 2]) -> String {
    let Some(Frame { picture, scores, .. }) = frames(game, game.moves.len()).pop() else {
        return String::new();
    };
    let mut lines = text_board::lines(&picture);
    if !picture.caption.is_empty() {
        lines.push(printable_lines(&picture.caption));
    }
    let has_board = lines.len() > 1 && layout::width(&picture.rows) > 0;
    let edges = picture.layout.and_then(|layout| layout.edges);
    let side = |seat: usize| {
        let piece = if has_board { ["X ", "O "][seat] } else { "" };
        let owns = match edges.map(|owners| owners.map(|owner| owner == seat)) {
            Some([true, true]) => " (every edge)",
            Some([true, false]) => " (top and bottom)",
            Some([false, true]) => " (left and right)",
            _ => "",
        };
        format!("{piece}{} {}{owns}", seats[seat], scores[seat])
    };
    lines.push(format!("{}, {}", side(0), side(1)));
    lines.join("\n")
}
