//! The moment at which a repository is taken.

use std::str::FromStr;

use jiff::civil::time;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;

use crate::support::text::quote;

/// A moment in ISO 8601, the one form that git cannot misread. Without a zone it is local time.
#[derive(Clone, Debug, PartialEq)]
pub struct Deadline(pub String);

impl FromStr for Deadline {
    type Err = String;

    fn from_str(text: &str) -> Result<Deadline, String> {
        // People write spaces around the time, where ISO 8601 has a T and nothing.
        let (date, rest) = text.trim().split_once([' ', 't', 'T']).unwrap_or((text.trim(), ""));
        let rest = rest.to_ascii_uppercase().replace([' ', 'T'], "");
        let iso = if rest.is_empty() { date.into() } else { format!("{date}T{rest}") };
        let moment = Pieces::parse(&iso).ok().filter(|at| (1971..2100).contains(&at.date().year()));
        let moment = moment.ok_or_else(|| {
            format!(
                "{} is not a deadline; write it like 2026-03-09, 2026-03-09 17:00 or 2026-03-09T17:00-08:00 (in a spreadsheet, as text)",
                quote(text)
            )
        })?;
        // A day lasts to its end, and so does a minute.
        let end = match moment.time() {
            None => time(23, 59, 59, 0),
            Some(exact) if BrokenDownTime::parse_prefix("%H:%M:%S", &rest).is_ok() => exact,
            Some(minute) => time(minute.hour(), minute.minute(), 59, 0),
        };
        Ok(Deadline(moment.with_time(end).to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_lasts_to_the_end_of_what_was_written() {
        for (typed, meant) in [
            ("2026-03-09", "2026-03-09T23:59:59"),
            ("2026-03-09 17:00", "2026-03-09T17:00:59"),
            ("2026-03-09t17:00 -08:00", "2026-03-09T17:00:59-08:00"),
            ("2026-03-09T17:00:00Z", "2026-03-09T17:00:00Z"),
        ] {
            assert_eq!(typed.parse(), Ok(Deadline(meant.into())));
        }
        for typed in ["03/09/2026", "2026-02-30", "tomorrow", "17:00", ""] {
            assert!(typed.parse::<Deadline>().is_err(), "{typed}");
        }
    }
}
