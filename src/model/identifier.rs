//! Compares students' identifiers, in the same way for downloads, rosters, gradebooks and marks.

use super::class::Student;

/// Identifiers can be compared only if they are of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum IdentifierKind {
    /// Canvas's number for a user, or whatever else both sides call `ID`.
    Id,
    /// Moodle's `Participant N`.
    Participant,
    /// The number that a Brightspace download gives a user or a group. No gradebook has it.
    Brightspace,
    StudentNumber,
    Email,
    Login,
    /// A Moodle group, which stands for all of its members.
    Group,
    /// Any other heading, in its [`plain`] form.
    Other(String),
}

/// An identifier in the form in which it is compared.
pub type Key = (IdentifierKind, String);

/// A heading or a name with only its letters and digits, in lower case.
pub fn plain(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl IdentifierKind {
    pub fn of(heading: &str) -> IdentifierKind {
        match plain(heading).as_str() {
            "id" | "canvasid" | "canvasuserid" => IdentifierKind::Id,
            "identifier" => IdentifierKind::Participant,
            "sid" | "studentid" | "studentnumber" | "sisuserid" | "sisid" | "idnumber"
            | "orgdefinedid" => IdentifierKind::StudentNumber,
            "brightspaceid" => IdentifierKind::Brightspace,
            "email" | "emailaddress" | "studentemail" => IdentifierKind::Email,
            "username" | "login" | "loginid" | "sisloginid" | "netid" => IdentifierKind::Login,
            "group" => IdentifierKind::Group,
            other => IdentifierKind::Other(other.into()),
        }
    }

    /// Whether an identifier of this kind is known to stand for one person.
    pub fn is_personal(&self) -> bool {
        !matches!(self, IdentifierKind::Group | IdentifierKind::Other(_))
    }

    /// The form in which an identifier of this kind is compared. `None` for an empty cell.
    pub fn key(&self, value: &str) -> Option<Key> {
        let mut value = value.replace(['\u{feff}', '\u{200b}'], "").to_lowercase();
        if *self == IdentifierKind::Group {
            // Moodle puts the group's name into a folder's name, which cannot hold every character.
            value = value.replace('_', " ").replace(|c| "&<>\"`|':\\/".contains(c), "");
        }
        // Brightspace puts a `#` before an identifier, and spreadsheets keep one as text with a `'`.
        let value = value.trim().trim_start_matches(['#', '\'']);
        let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
        if value.is_empty() || value == "-" {
            return None;
        }
        // A program that takes the column for numbers drops leading zeros, and may add `.0`.
        let (whole, fraction) = value.split_once(['.', ',']).unwrap_or((&value, "0"));
        if whole.bytes().all(|byte| byte.is_ascii_digit()) && ["0", "00"].contains(&fraction) {
            return Some((self.clone(), whole.trim_start_matches('0').into()));
        }
        // Many schools log in with the email address.
        let is_address = *self == IdentifierKind::Login && value.contains('@');
        Some((if is_address { IdentifierKind::Email } else { self.clone() }, value))
    }
}

/// The forms in which the value under this heading is compared.
pub fn keys(heading: &str, value: &str) -> Vec<Key> {
    let kinds = match IdentifierKind::of(heading) {
        // GitHub Classroom has this heading over whichever identifier the course chose.
        IdentifierKind::Other(heading) if heading == "rosteridentifier" => vec![
            IdentifierKind::StudentNumber,
            IdentifierKind::Email,
            IdentifierKind::Login,
            IdentifierKind::Participant,
            IdentifierKind::Other(heading),
        ],
        kind => vec![kind],
    };
    kinds.iter().filter_map(|kind| kind.key(value)).collect()
}

/// The identifiers of these students that each stand for one person.
pub fn personal_keys<'a>(students: impl IntoIterator<Item = &'a Student>) -> Vec<Key> {
    let identifiers = students.into_iter().flat_map(|student| &student.identifiers);
    let all = identifiers.flat_map(|(heading, value)| keys(heading, value));
    all.filter(|(kind, _)| kind.is_personal()).collect()
}

/// Whether two lists of [`personal_keys`] have a student in common. Returns `None` if they have no
/// kind of identifier in common, and so cannot be compared.
pub fn share_a_student(one: &[Key], other: &[Key]) -> Option<bool> {
    let is_comparable = one.iter().any(|(kind, _)| other.iter().any(|(theirs, _)| theirs == kind));
    is_comparable.then(|| one.iter().any(|key| other.contains(key)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_student_number_is_the_same_however_it_was_saved(
            number in 1..99_999_999u32, other in 1..99_999_999u32, before in "[#']?0{0,3}", after in "([.,]0)? ?",
        ) {
            let saved = keys("OrgDefinedId", &format!("{before}{number}{after}"));
            prop_assert_eq!(&saved, &keys("SID", &number.to_string()));
            prop_assert_eq!(saved == keys("SID", &other.to_string()), number == other);
            prop_assert_ne!(saved, keys("ID", &number.to_string()));
        }
    }
}
