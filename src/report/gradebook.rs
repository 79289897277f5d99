//! What was filled in to a platform's sheet, and who was left out.

use super::grades::student_label;
use crate::grading::gradebook::{Filled, Remark, SheetRow, TeamMember};
use crate::support::text::{count, list, printable, quote};

pub fn summary(sheet: &Filled) -> String {
    format!(
        "Filled in {} for {} of the sheet's {}, matched by {}.",
        quote(&sheet.heading),
        sheet.filled,
        count(sheet.students, "student"),
        list(sheet.matched_by.iter().map(quote))
    )
}

/// Words a remark as one line. `file` is the sheet's name.
pub fn remark(remark: &Remark, file: &str) -> String {
    let at = |SheetRow { line, who }: &SheetRow| format!("{file} line {line} ({who})");
    let named = |TeamMember { team, student }: &TeamMember| match student_label(student) {
        label if label.is_empty() || label == *team => format!("the team {}", quote(team)),
        label => format!("{label} of the team {}", quote(team)),
    };
    printable(&match remark {
        Remark::NotInSheet(member) => {
            format!("{} has no row in {file}; enter that grade by hand", named(member))
        }
        Remark::SeveralRows(member, lines) => format!(
            "{} fits different students, on lines {} of {file}; correct the identifiers",
            named(member),
            list(lines)
        ),
        Remark::NoTeam(row) => format!("{} is in no graded team; left as it was", at(row)),
        Remark::SeveralTeams(row, teams) => format!(
            "{} is in several teams: {}; left as it was, so enter that grade by hand",
            at(row),
            list(teams.iter().map(quote))
        ),
        Remark::Doubtful(row) => {
            format!("{} cannot be told from another student; left as it was", at(row))
        }
        Remark::NotGraded(row) => format!("{} is not graded; left as it was", at(row)),
        Remark::Withdrawn(row) => format!("{} is withdrawn; left as it was", at(row)),
        Remark::Excused(row) => {
            format!("{} is excused; left as it was, so clear the cell to grade it", at(row))
        }
        Remark::Replaced { row, old, new } => {
            format!("{} had {}, and now has {new}", at(row), quote(old))
        }
        Remark::OverMaximum { row, grade, maximum } => format!(
            "{} has {grade}, over the maximum of {maximum}, so the platform will skip it or cut it down; raise the assignment's maximum grade",
            at(row)
        ),
        Remark::Locked(row) => {
            format!("{} has a locked grade, so Moodle will skip it; unlock it first", at(row))
        }
        Remark::GradedOnScale => format!(
            "{file} is graded on a scale, so Moodle will skip numbers; grade the assignment in points"
        ),
        Remark::Separator(separator) => format!(
            "{file} has {separator:?} between its cells, where the platform expects commas; fill in the sheet as it was downloaded"
        ),
    })
}
