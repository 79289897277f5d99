//! When a team handed in, and how late that was.

use jiff::ZonedDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const DAY_SECONDS: i64 = 24 * 3600;
/// The most by which clocks are put forward or back for the summer.
const CLOCK_CHANGE_SECONDS: i64 = 3600;

/// The commit that plays for a team.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HandIn {
    /// The commit's hash. Empty for an upload to a grading service.
    pub commit: String,
    /// When the work was committed or uploaded, in ISO 8601.
    pub date: String,
    /// The hours after the deadline, or 0 if the work was in time. Null if there was no deadline.
    pub hours_late: Option<f64>,
    /// The days late, rounded up, in the course's time zone. Absent if there was no deadline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub days_late: Option<u32>,
}

impl HandIn {
    /// `made` and `due` must both be in the course's time zone.
    pub fn new(
        commit: String,
        date: String,
        made: &ZonedDateTime,
        due: Option<&ZonedDateTime>,
    ) -> HandIn {
        let seconds_late = |due: &ZonedDateTime| {
            (made.timestamp().as_second() - due.timestamp().as_second()).max(0)
        };
        // Rounded up to a hundredth, so that a late hand-in never shows as 0.
        let hours_late = due.map(|due| (seconds_late(due) as f64 / 36.0).ceil() / 100.0);
        let days_late = due.map(|due| {
            // A day ends when the clocks show the deadline's time again, so a change to or from
            // summer time makes it 23 or 25 hours long. A larger change of offset means another
            // time zone, and is ignored.
            let change = i64::from(made.offset().seconds() - due.offset().seconds());
            let change = if change.abs() <= CLOCK_CHANGE_SECONDS { change } else { 0 };
            match seconds_late(due) {
                0 => 0,
                late => ((late + change).max(1) - 1) / DAY_SECONDS + 1,
            }
        });
        HandIn { commit, date, hours_late, days_late: days_late.map(|days| days as u32) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_late_ends_when_the_clocks_show_the_deadline_again() {
        let at =
            |time: &str, offset: &str| format!("2026-{time}{offset}[{offset}]").parse().unwrap();
        for (due, made, days) in [
            (at("10-31T20:00", "-04:00"), at("10-31T20:00", "-04:00"), 0),
            (at("10-31T20:00", "-04:00"), at("11-01T20:00", "-05:00"), 1),
            (at("10-31T20:00", "-04:00"), at("11-01T20:01", "-05:00"), 2),
            (at("11-01T01:30", "-04:00"), at("11-01T01:10", "-05:00"), 1),
            (at("03-07T20:00", "-05:00"), at("03-08T20:00", "-04:00"), 1),
            (at("03-07T20:00", "-05:00"), at("03-08T20:30", "-04:00"), 2),
            (at("03-09T20:00", "-08:00"), at("03-11T03:00", "+00:00"), 1),
        ] {
            let hand_in = HandIn::new(String::new(), String::new(), &made, Some(&due));
            assert_eq!(hand_in.days_late, Some(days), "{due} {made}");
        }
    }
}
