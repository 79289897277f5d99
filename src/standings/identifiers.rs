//! What a column's heading says about the identifiers under it.

/// Identifiers can be compared only if they are of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Canvas's number for a user, or whatever else both sides call `ID`.
    Id,
    /// Moodle's `Participant N`.
    Participant,
    StudentNumber,
    Email,
    Login,
    /// A Moodle group, which stands for all of its members.
    Group,
    /// Any other heading, in its [`plain`] form.
    Other(String),
}

/// A heading without its case, spaces and punctuation.
pub fn plain(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Kind {
    pub fn of(heading: &str) -> Kind {
        match plain(heading).as_str() {
            "id" | "canvasid" | "canvasuserid" => Kind::Id,
            "identifier" => Kind::Participant,
            "sid" | "studentid" | "studentnumber" | "sisuserid" | "sisid" | "idnumber" => {
                Kind::StudentNumber
            }
            "email" | "emailaddress" | "studentemail" => Kind::Email,
            "username" | "login" | "loginid" | "sisloginid" | "netid" => Kind::Login,
            "group" => Kind::Group,
            other => Kind::Other(other.into()),
        }
    }

    /// Whether it is known to stand for one person.
    pub fn is_personal(&self) -> bool {
        !matches!(self, Kind::Group | Kind::Other(_))
    }

    /// The form in which an identifier of this kind is compared. `None` for an empty cell.
    pub fn key(&self, value: &str) -> Option<(Kind, String)> {
        let mut value = value.replace(['\u{feff}', '\u{200b}'], "").to_lowercase();
        if *self == Kind::Group {
            // The name comes from a folder's, which cannot hold all that a group's can.
            value = value.replace('_', " ").replace(|c| "&<>\"`|':\\/".contains(c), "");
        }
        let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
        if value.is_empty() || value == "-" {
            return None;
        }
        // A spreadsheet drops a number's leading zeros.
        if value.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some((self.clone(), value.trim_start_matches('0').into()));
        }
        // Many schools log in with the email address.
        let is_address = *self == Kind::Login && value.contains('@');
        Some((if is_address { Kind::Email } else { self.clone() }, value))
    }
}
