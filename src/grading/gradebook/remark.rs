//! What the staff must know about a filled-in sheet. `report/gradebook.rs` has the words.

use crate::model::class::Student;

/// A student of the tournament.
pub struct TeamMember {
    pub team: String,
    pub student: Student,
}

/// A student of the sheet.
pub struct SheetRow {
    pub line: usize,
    /// The row's names and identifiers.
    pub who: String,
}

pub enum Remark {
    NotInSheet(TeamMember),
    /// The student's identifiers fit rows of different people, on these lines.
    SeveralRows(TeamMember, Vec<usize>),
    NoTeam(SheetRow),
    SeveralTeams(SheetRow, Vec<String>),
    /// One of the rows of a [`Remark::SeveralRows`].
    Doubtful(SheetRow),
    /// Something in the student's grade is undecided.
    NotGraded(SheetRow),
    Withdrawn(SheetRow),
    /// The cell has Canvas's `EX` for an excused student, which a grade would overwrite.
    Excused(SheetRow),
    Replaced {
        row: SheetRow,
        old: String,
        new: String,
    },
    /// The grade is too high. Moodle silently skips the row, and Brightspace cuts the grade down.
    OverMaximum {
        row: SheetRow,
        grade: String,
        maximum: String,
    },
    /// The grade is locked, so Moodle silently skips the row.
    Locked(SheetRow),
    /// The assignment is graded on a scale, so Moodle takes only the scale's words and no numbers.
    GradedOnScale,
    /// The platform's importer does not expect the sheet's separator.
    Separator(char),
}
