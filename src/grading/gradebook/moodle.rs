//! Finds the columns of Moodle's offline grading worksheet, whose headings may be in any language.
//!
//! Moodle writes its columns in a fixed order (`mod/assign/gradingtable.php`), so they are found by
//! their places and by what they hold. The identifier is first. The grade is followed by its
//! maximum or its scale, and later by whether it can be changed and when it last was.

use crate::model::identifier::{IdentifierKind, plain};
use crate::support::csv::Row;

/// A worksheet always has the identifier, the status, the grade, its maximum, whether the grade can
/// be changed, and when it last was.
const FEWEST_COLUMNS: usize = 6;
/// "No" in some of Moodle's languages. In any other, a locked grade is not pointed out.
const NO: [&str; 9] = ["no", "nein", "non", "nee", "não", "nej", "nei", "ei", "nie"];

pub struct Worksheet {
    /// The columns of the grade, and of its maximum or scale.
    pub grade: usize,
    pub maximum: usize,
}

/// Splits a cell such as `Participant 501` or `Teilnehmer/in501` into its word and its number.
pub fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_a_word = word.chars().filter(|c| c.is_alphabetic()).count() >= 2
        && !word.contains(|c: char| c.is_ascii_digit());
    (is_a_word && word.len() < cell.len()).then(|| cell.split_at(word.len()))
}

pub fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
}

impl Worksheet {
    /// `None` unless the sheet is laid out as a worksheet.
    pub fn of(header: &Row, students: &[Row]) -> Option<Worksheet> {
        let (word, _) = participant(students.first()?.get(0))?;
        let has_word = |row: &Row| participant(row.get(0)).is_some_and(|(own, _)| own == word);
        let is_its_own = matches!(
            IdentifierKind::of(header.get(0)),
            IdentifierKind::Participant | IdentifierKind::Id | IdentifierKind::Other(_)
        );
        if !is_its_own || !students.iter().all(has_word) {
            return None;
        }
        let headings: Vec<_> = header.values().map(plain).collect();
        let is_in_english = |pair: &[String]| {
            pair[0] == "grade" && ["maximumgrade", "scale"].contains(&pair[1].as_str())
        };
        if let Some(grade) =
            headings.windows(2).position(is_in_english).filter(|_| word == "Participant ")
        {
            return Some(Worksheet { grade, maximum: grade + 1 });
        } else if headings.len() < FEWEST_COLUMNS {
            return None;
        }
        let all =
            |at: usize, fits: &dyn Fn(&str) -> bool| students.iter().all(|row| fits(row.get(at)));
        let is_maximum = |&at: &usize| {
            let first = students[0].get(at);
            // A maximum is a number, and a scale has a line for each of its words.
            (number(first).is_some() || first.contains('\n'))
                && all(at, &|cell| cell == first)
                && all(at + 1, &|cell| !cell.is_empty() && number(cell).is_none())
                && (first.contains('\n')
                    || all(at - 1, &|cell| cell.is_empty() || number(cell).is_some()))
        };
        let maximum = (3..header.cells.len() - 2).find(is_maximum)?;
        Some(Worksheet { grade: maximum - 1, maximum })
    }

    pub fn has_scale(&self, row: &Row) -> bool {
        number(row.get(self.maximum)).is_none()
    }

    /// Whether the row says that its grade cannot be changed. That column follows the maximum,
    /// unless a marking workflow has put its own column between them.
    pub fn is_locked(&self, row: &Row) -> bool {
        let says_no = |at| NO.contains(&row.get(at).to_lowercase().as_str());
        says_no(self.maximum + 1) || says_no(self.maximum + 2)
    }
}
