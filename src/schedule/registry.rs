//! The one list of schedules.
//!
//! [`Schedule`] is an enum so that it can be stored in `tournament.json`. Code outside this folder
//! never matches on it, and asks [`Schedule::kind`] instead, so a new schedule needs no change there.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::kind::ScheduleKind;
use super::{by_rubric, gauntlet, groups, knockout, round_robin, sprt, swiss};

macro_rules! schedules {
    ($($variant:ident($kind:ty),)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(tag = "kind", rename_all = "kebab-case")]
        pub enum Schedule {
            $($variant($kind),)*
        }

        impl Schedule {
            /// One of each kind, with the defaults for this many entrants. The first is the default.
            pub fn all(entrants: usize) -> Vec<Schedule> {
                vec![$(Schedule::$variant(ScheduleKind::usual(entrants)),)*]
            }

            pub fn kind(&self) -> &dyn ScheduleKind {
                match self {
                    $(Schedule::$variant(kind) => kind,)*
                }
            }

            pub fn kind_mut(&mut self) -> &mut dyn ScheduleKind {
                match self {
                    $(Schedule::$variant(kind) => kind,)*
                }
            }
        }
    };
}

schedules! {
    RoundRobin(round_robin::RoundRobin),
    Groups(groups::Groups),
    Knockout(knockout::Knockout),
    Swiss(swiss::Swiss),
    Gauntlet(gauntlet::Gauntlet),
    Sprt(sprt::Sprt),
    Rubric(by_rubric::ByRubric),
}

impl Schedule {
    pub fn has_parameter(mut self, key: &str) -> bool {
        self.kind_mut().parameters().iter().any(|parameter| parameter.key == key)
    }

    /// The schedule's name and parameters, for telling the user how two schedules differ.
    pub fn describe(mut self) -> String {
        let label = self.kind().label();
        let parameters = self.kind_mut().parameters();
        let flags: Vec<_> =
            parameters.iter().map(|one| format!("--{} {}", one.key, one.value)).collect();
        if flags.is_empty() { label } else { format!("{label} ({})", flags.join(" ")) }
    }
}
