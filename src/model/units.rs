//! Durations and sizes as people type and read them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use jiff::{Span, SpanRelativeTo};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::quote;
use crate::support::toml::text_value;

/// A length of time in whole milliseconds.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Millis(pub u64);

/// A size in bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Bytes(pub u64);

impl Millis {
    /// Bots read their clock into a 32-bit `int`, which holds a little more than this.
    const MAX: Millis = Millis(24 * 24 * 3_600_000);

    pub const fn seconds(seconds: u64) -> Millis {
        Millis(seconds * 1000)
    }

    /// Parses a time limit on a bot. A bare number is milliseconds here, as in the course's Java
    /// tool.
    pub fn of_bot_limit(text: &str) -> Result<Millis, String> {
        let is_bare = text.trim().ends_with(|c: char| c.is_ascii_digit())
            && text.trim().parse::<f64>().is_ok();
        if is_bare { format!("{}ms", text.trim()).parse() } else { text.parse() }
    }

    pub fn duration(self) -> Duration {
        Duration::from_millis(self.0)
    }
}

impl Bytes {
    const MAX: Bytes = Bytes(1 << 44);

    pub const fn mebibytes(mebibytes: u64) -> Bytes {
        Bytes(mebibytes << 20)
    }
}

/// A duration must have its unit, because a bare 600 could as well mean seconds as milliseconds.
impl FromStr for Millis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // People write `.5s` and `0.3333333333s`, where jiff wants `0.5s` and at most nine decimals.
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let tidy = number.trim().parse::<f64>().map(|number| (number * 1e9).round() / 1e9);
        let tidy = tidy.map_or(text.into(), |number| format!("{number}{unit}"));
        let span = tidy.trim().to_lowercase().parse::<Span>();
        let Ok(duration) =
            span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()))
        else {
            return Err(format!(
                "{} is not a duration with its unit; write it like 500ms, 30s, 16m or 2d",
                quote(text)
            ));
        };
        match Millis(duration.as_millis_f64().round() as u64) {
            millis if (Millis(1)..=Millis::MAX).contains(&millis) => Ok(millis),
            _ => Err(format!("{} is out of range; give from 1ms to 24d", quote(text))),
        }
    }
}

text_value!(Time(Millis), "a time with its unit, like \"10s\"", |text| text.parse().ok());

impl FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let bytes = number.trim().parse::<f64>().ok().and_then(|number| {
            let shift = match unit.trim().to_lowercase().as_str() {
                "" | "b" => 0,
                "k" | "kb" | "kib" => 10,
                "m" | "mb" | "mib" => 20,
                "g" | "gb" | "gib" => 30,
                _ => return None,
            };
            Some(Bytes((number * f64::from(1 << shift)) as u64))
        });
        match bytes {
            Some(bytes) if (Bytes::mebibytes(1)..=Bytes::MAX).contains(&bytes) => Ok(bytes),
            Some(_) => Err(format!(
                "{} is out of range; give from 1M to 16384G, with the unit, like 768M",
                quote(text)
            )),
            None => Err(format!("{} is not a size; write it like 768M or 2G", quote(text))),
        }
    }
}

/// Writes a form that [`FromStr`] reads back.
impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            millis if millis % 3_600_000 == 0 && millis > 0 => write!(f, "{}h", millis / 3_600_000),
            millis if millis % 60_000 == 0 => write!(f, "{}m", millis / 60_000),
            millis if millis % 1000 == 0 => write!(f, "{}s", millis / 1000),
            millis => write!(f, "{millis}ms"),
        }
    }
}

/// Rounds up, so that a size just over a limit never reads as equal to it.
impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} MiB", self.0.div_ceil(1 << 20))
    }
}

/// Milliseconds to the microsecond, as records hold them.
pub fn as_ms(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e3
}

/// A measured time at the precision that a reader cares about.
pub fn readable_ms(ms: f64) -> String {
    ReadableMs(ms).to_string()
}

/// Displays the same text as [`readable_ms`], without allocating a string.
pub struct ReadableMs(pub f64);

impl fmt::Display for ReadableMs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ms = self.0;
        let (seconds, hundredths) = ((ms / 1e3).round() as u64, (ms * 100.0).round() as u64);
        let is_halfway = (ms * 100.0).fract() == 0.5;
        match ms {
            // Integers format several times as fast as floats, and most moves are this short.
            0.0..10.0 if !is_halfway => {
                write!(f, "{}.{:02} ms", hundredths / 100, hundredths % 100)
            }
            ..10.0 => write!(f, "{ms:.2} ms"),
            ..1e3 => write!(f, "{ms:.0} ms"),
            ..60e3 => write!(f, "{:.1} s", ms / 1e3),
            ..3600e3 => write!(f, "{} min {} s", seconds / 60, seconds % 60),
            _ => write!(f, "{} h {} min", seconds / 3600, seconds / 60 % 60),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_and_sizes_are_read_in_every_spelling() {
        for text in ["960000ms", "960s", "960 sec", "16m", " 16 MIN ", "15m60s"] {
            assert_eq!(text.parse(), Ok(Millis(960_000)));
        }
        assert_eq!(Millis::of_bot_limit("960000"), Ok(Millis(960_000)));
        assert_eq!("2d".parse(), Ok(Millis::seconds(2 * 24 * 3600)));
        for (text, millis) in [("1.5s", 1500), (".5s", 500), ("5.s", 5000), ("0.3333333333s", 333)]
        {
            assert_eq!(text.parse(), Ok(Millis(millis)), "{text}");
        }
        for text in ["768M", "768MB", "768MiB", "0.75g", "805306368"] {
            assert_eq!(text.parse(), Ok(Bytes(768 << 20)));
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in [
            "",
            "0",
            "-5",
            "5x",
            "5s ago",
            "1mo",
            "10:30",
            "1e3",
            "1.2.3s",
            "99999999999999999999h",
        ] {
            assert!(Millis::of_bot_limit(text).is_err(), "{text}");
        }
        assert!("600".parse::<Millis>().unwrap_err().contains("with its unit"));
        assert!("768".parse::<Bytes>().unwrap_err().contains("with the unit"));
    }
}
