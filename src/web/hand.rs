//! What only the person in one seat is sent: the moves to choose from, and a private view.

use serde::Serialize;

use crate::games::picture::Gesture;
use crate::referee::Choice;

#[derive(Clone, Default, Serialize)]
pub struct Hand {
    /// The legal moves. It is empty unless the person is to move.
    pub choices: Vec<(String, Gesture)>,
    /// Text such as the person's cards.
    pub view: String,
    /// Whether the view dates from the person's last turn, because the rules have sent none since.
    pub is_view_old: bool,
}

impl Hand {
    /// A move is made by clicks on its cells. It gets a button if it has no cells, or if the same
    /// clicks also make or begin another move.
    pub fn of(moves: &[Choice], view: &str) -> Hand {
        let mut paths: Vec<_> = moves.iter().map(|choice| &choice.cells[..]).collect();
        paths.sort_unstable();
        let choice = |Choice { notation, cells }: &Choice| {
            // In sorted order, the paths that begin with this one come straight after it.
            let next = paths.get(paths.partition_point(|path| *path < &cells[..]) + 1);
            let gesture = if cells.is_empty() || next.is_some_and(|next| next.starts_with(cells)) {
                Gesture::Button(notation.clone())
            } else {
                Gesture::Clicks(cells.clone())
            };
            (notation.clone(), gesture)
        };
        Hand { choices: moves.iter().map(choice).collect(), view: view.into(), is_view_old: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clicks_that_could_mean_two_moves_become_buttons() {
        let paths: [&[usize]; 7] = [&[4, 5], &[1], &[], &[4], &[1], &[4, 6], &[7]];
        let moves = paths.map(|cells| Choice { notation: "m".into(), cells: cells.into() });
        let choices = Hand::of(&moves, "").choices;
        let is_clicked: Vec<_> =
            choices.iter().map(|(_, gesture)| matches!(gesture, Gesture::Clicks(_))).collect();
        assert_eq!(is_clicked, [true, false, false, false, false, true, true]);
    }
}
