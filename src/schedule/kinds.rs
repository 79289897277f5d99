//! The one list of schedules, and how the user's choices become one of them.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::system::System;
use super::{gauntlet, groups, knockout, round_robin, sprt, swiss, trials};
use crate::support::error::BadInput;

macro_rules! schedules {
    ($($kind:ident($system:ty),)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(tag = "kind", rename_all = "kebab-case")]
        pub enum Schedule {
            $($kind($system),)*
        }

        impl Schedule {
            /// One of each kind, with the defaults for this many entrants. The first is the default.
            pub fn all(entrants: usize) -> Vec<Schedule> {
                vec![$(Schedule::$kind(System::usual(entrants)),)*]
            }
        }

        impl Deref for Schedule {
            type Target = dyn System;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Schedule::$kind(system) => system,)*
                }
            }
        }

        impl DerefMut for Schedule {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self {
                    $(Schedule::$kind(system) => system,)*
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
    Rubric(trials::ByRubric),
}

/// What the user said about the schedule.
#[derive(Default)]
pub struct ScheduleChoices {
    /// A [`System::name`].
    pub name: Option<String>,
    pub sprt: Option<sprt::Sprt>,
    pub by_rubric: bool,
    /// By the keys of [`System::parameters`].
    pub parameters: BTreeMap<&'static str, usize>,
}

impl ScheduleChoices {
    /// Takes whatever was not chosen from `stored`, or else from the defaults. Parameters that
    /// belong to another schedule are left out.
    pub fn over(&self, stored: Option<Schedule>, entrants: usize) -> Schedule {
        let is_chosen = |schedule: &Schedule| {
            self.name.as_deref().is_none_or(|name| schedule.name() == Some(name))
        };
        let named = stored.into_iter().chain(Schedule::all(entrants)).find(is_chosen);
        let by_rubric = self.by_rubric.then_some(Schedule::Rubric(trials::ByRubric {}));
        let mut schedule = self
            .sprt
            .map(Schedule::Sprt)
            .or(by_rubric)
            .or(named)
            .expect("only listed names can be chosen");
        for parameter in schedule.parameters() {
            *parameter.value = *self.parameters.get(parameter.key).unwrap_or(parameter.value);
        }
        schedule
    }

    /// Refuses a schedule, made by [`Self::over`], that does not suit the entrants or the choices.
    pub fn check(&self, schedule: Schedule, entrants: usize) -> Result<(), BadInput> {
        let usual = Schedule::all(entrants)[0].name();
        if self.sprt.is_some() && self.name.as_deref().is_some_and(|name| Some(name) != usual) {
            return Err(sprt::not_a_match_of_two());
        }
        schedule.check(entrants)
    }
}

impl Schedule {
    pub fn has_parameter(mut self, key: &str) -> bool {
        self.parameters().iter().any(|parameter| parameter.key == key)
    }
}
