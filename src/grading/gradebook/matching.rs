//! Finds each student's row by identifier. A name is never enough.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::layout::{Importer, Sheet, is_name};
use super::moodle::participant;
use crate::model::Student;
use crate::model::identifier::{IdentifierKind, Key, keys};

pub enum Found {
    Nowhere,
    /// Positions in [`Sheet::students`], which are the rows of one student or of one group.
    Rows(BTreeSet<usize>),
    /// Rows of different people.
    Conflicting(BTreeSet<usize>),
}

pub struct RowFinder<'a> {
    sheet: &'a Sheet,
    /// The columns that identify students.
    pub columns: Vec<(usize, IdentifierKind)>,
    /// The row and the column of each identifier.
    places: HashMap<Key, Vec<(usize, usize)>>,
    /// The columns in which someone has been found.
    pub used: BTreeSet<usize>,
}

impl<'a> RowFinder<'a> {
    /// `students` are those who will be looked for.
    pub fn of<'s>(sheet: &'a Sheet, students: impl Iterator<Item = &'s Student>) -> RowFinder<'a> {
        let names = students.flat_map(|student| {
            let groups = student
                .identifiers
                .iter()
                .filter(|(own, _)| IdentifierKind::of(own) == IdentifierKind::Group);
            groups.map(|(_, name)| name).chain([&student.name])
        });
        let groups = names.filter_map(|name| IdentifierKind::Group.key(name)).collect();
        let kinds = (0..sheet.header.cells.len()).map(|at| (at, kind_of(sheet, at, &groups)));
        let columns: Vec<_> = kinds.filter(|(at, kind)| identifies(sheet, *at, kind)).collect();
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        for (at, row) in sheet.students.iter().enumerate() {
            for (column, kind) in &columns {
                let mut cell = row.get(*column).to_owned();
                // A Moodle download has only the participant's number, and testgame stores that
                // after the English word. The sheet's word may be in any language.
                if *kind == IdentifierKind::Participant
                    && sheet.importer == Importer::Moodle
                    && let Some((_, number)) = participant(&cell)
                {
                    cell = format!("Participant {number}");
                }
                if let Some(key) = kind.key(&cell) {
                    places.entry(key).or_default().push((at, *column));
                }
            }
        }
        RowFinder { sheet, columns, places, used: BTreeSet::new() }
    }

    pub fn find(&mut self, student: &Student) -> Found {
        let keys = student.identifiers.iter().flat_map(|(heading, value)| keys(heading, value));
        let (personal, rest): (Vec<_>, Vec<_>) = keys.partition(|(kind, _)| kind.is_personal());
        let (groups, others): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|(kind, _)| *kind == IdentifierKind::Group);
        // Moodle's downloads name groups like students, but a group's number is no participant's.
        let named_group = self.places_of(IdentifierKind::Group.key(&student.name).as_slice());
        if matches!(personal[..], [(IdentifierKind::Participant, _)]) && !named_group.is_empty() {
            self.used.insert(named_group[0].1);
            return Found::Rows(named_group.iter().map(|&(row, _)| row).collect());
        }
        let mut places = self.places_of(&personal);
        if places.is_empty() {
            places = self.places_of(&others);
        }
        // A group may be a whole section, so it is used only if there is no personal identifier.
        let is_group = places.is_empty() && personal.is_empty();
        if is_group {
            places = self.places_of(&groups);
        }
        let Some(&(first, column)) = places.first() else { return Found::Nowhere };
        let rows: BTreeSet<_> = places.iter().map(|&(row, _)| row).collect();
        let agrees = |column: usize| {
            let cell = |row: usize| self.sheet.students[row].get(column);
            rows.iter().all(|&row| cell(row) == cell(first))
        };
        let is_one = if is_group { agrees(column) } else { self.naming_columns().all(agrees) };
        self.used.extend(places.iter().map(|&(_, column)| column));
        if is_one { Found::Rows(rows) } else { Found::Conflicting(rows) }
    }

    /// The columns that hold a student's name or an identifier.
    pub fn naming_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.sheet.header.cells.len()).filter(|&at| {
            is_name(self.sheet.header.get(at)) || self.columns.iter().any(|(own, _)| *own == at)
        })
    }

    fn places_of(&self, keys: &[Key]) -> Vec<(usize, usize)> {
        keys.iter().filter_map(|key| self.places.get(key)).flatten().copied().collect()
    }
}

/// The kind of identifier in a column. A worksheet's headings may be in any language, so its
/// columns are told by what they hold. `groups` are those that the teams are named after.
fn kind_of(sheet: &Sheet, column: usize, groups: &HashSet<Key>) -> IdentifierKind {
    let by_heading = IdentifierKind::of(sheet.header.get(column));
    let Some(worksheet) = &sheet.worksheet else { return by_heading };
    let cells = || sheet.students.iter().map(|row| row.get(column)).filter(|cell| !cell.is_empty());
    let is_a_group =
        |cell: &str| IdentifierKind::Group.key(cell).is_some_and(|key| groups.contains(&key));
    match by_heading {
        _ if column == 0 => IdentifierKind::Participant,
        IdentifierKind::Other(_) if column >= worksheet.grade => by_heading,
        IdentifierKind::Other(_)
            if cells().next().is_some() && cells().all(|cell| cell.contains('@')) =>
        {
            IdentifierKind::Email
        }
        // The first two columns are the identifier and the student's name.
        IdentifierKind::Other(_) if column > 2 && cells().any(is_a_group) => IdentifierKind::Group,
        _ => by_heading,
    }
}

/// Whether a column identifies students. A column with an unknown heading does so only if it looks
/// like identifiers and has no value twice.
fn identifies(sheet: &Sheet, column: usize, kind: &IdentifierKind) -> bool {
    const ENDINGS: [&str; 6] = ["id", "identifier", "number", "username", "login", "email"];
    let IdentifierKind::Other(heading) = kind else {
        return *kind != IdentifierKind::Group || sheet.importer == Importer::Moodle;
    };
    let values =
        || sheet.students.iter().map(|row| row.get(column)).filter(|cell| !cell.is_empty());
    // Four digits in a row tell a student number from a mark.
    let is_code = |value: &str| {
        value.as_bytes().windows(4).any(|run| run.iter().all(u8::is_ascii_digit))
            && value.chars().all(char::is_alphanumeric)
    };
    let mut seen = HashSet::new();
    column != sheet.column
        && (ENDINGS.iter().any(|ending| heading.ends_with(ending)) || values().all(is_code))
        && values().all(|value| seen.insert(value))
        && !seen.is_empty()
}
