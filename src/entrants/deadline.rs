//! The deadline, which decides the commit of a repository that plays.

use std::str::FromStr;

use jiff::ZonedDateTime;
use jiff::civil::time;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;

use crate::support::quote;

/// A moment in ISO 8601, which may end with a time zone's name in brackets. A moment that has no
/// zone and no offset is in local time.
#[derive(Clone, Debug, PartialEq)]
pub struct Deadline(pub String);

impl Deadline {
    /// The deadline in its own time zone, in which late days are counted. Fails if this machine
    /// does not know the zone.
    pub fn moment(&self) -> Result<ZonedDateTime, jiff::Error> {
        let pieces = Pieces::parse(&self.0)?;
        let shown = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        match (pieces.time_zone_annotation(), pieces.to_numeric_offset()) {
            (Some(_), _) => self.0.parse(),
            (None, Some(offset)) => shown.to_zoned_datetime(TimeZone::fixed(offset)),
            (None, None) => shown.to_zoned_datetime(TimeZone::system()),
        }
    }
}

impl FromStr for Deadline {
    type Err = String;

    fn from_str(text: &str) -> Result<Deadline, String> {
        // People write spaces around the time, where ISO 8601 has a T and nothing.
        let (when, zone) = text.trim().split_at(text.trim().find('[').unwrap_or(text.trim().len()));
        let (date, rest) = when.split_once([' ', 't', 'T']).unwrap_or((when, ""));
        let rest = rest.to_ascii_uppercase().replace([' ', 'T'], "");
        let iso = if rest.is_empty() { date.into() } else { format!("{date}T{rest}") };
        let moment = Pieces::parse(&iso).ok().filter(|at| (1971..2100).contains(&at.date().year()));
        let moment = moment.ok_or_else(|| {
            format!(
                "{} is not a deadline; write it like 2026-03-09, 2026-03-09 17:00, 2026-03-09T17:00-08:00 or 2026-03-09 17:00[America/Los_Angeles] (in a spreadsheet, as text)",
                quote(text)
            )
        })?;
        // A date alone means the end of that day, and a time without seconds the end of that
        // minute.
        let end = match moment.time() {
            None => time(23, 59, 59, 0),
            Some(exact) if BrokenDownTime::parse_prefix("%H:%M:%S", &rest).is_ok() => exact,
            Some(minute) => time(minute.hour(), minute.minute(), 59, 0),
        };
        let deadline = Deadline(format!("{}{zone}", moment.with_time(end)));
        deadline.moment().map_err(|cause| {
            format!(
                "{} is not a deadline: {cause}; check the zone, or give its offset",
                quote(text)
            )
        })?;
        Ok(deadline)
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
        for typed in ["03/09/2026", "2026-02-30", "tomorrow", "17:00", "", "2026-03-09[Mars/Base]"]
        {
            assert!(typed.parse::<Deadline>().is_err(), "{typed}");
        }
    }
}
