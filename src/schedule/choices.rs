//! Turns what the user said about the schedule into one [`Schedule`].

use std::collections::BTreeMap;

use super::registry::Schedule;
use super::sprt;
use crate::support::{Refusal, refuse};

#[derive(Default)]
pub struct ScheduleChoices {
    /// The value of `--schedule`.
    pub name: Option<String>,
    /// A schedule that has no name, because `--sprt` or `autograde` chooses it.
    pub implied: Option<Schedule>,
    /// The parameters that were given, by their keys.
    pub parameters: BTreeMap<&'static str, usize>,
}

impl ScheduleChoices {
    /// Takes whatever was not chosen from `stored`, or else from the defaults. Refuses choices that
    /// do not suit each other or the number of entrants.
    pub fn resolve(&self, stored: Option<Schedule>, entrants: usize) -> Result<Schedule, Refusal> {
        let all = Schedule::all(entrants);
        let is_chosen = |schedule: &Schedule| {
            self.name.as_deref().is_none_or(|name| schedule.kind().name() == Some(name))
        };
        let named = stored.into_iter().chain(all.iter().copied()).find(is_chosen);
        let mut schedule = self.implied.or(named).expect("only listed names can be chosen");
        if let Some(key) = self.parameters.keys().find(|key| !schedule.has_parameter(key)) {
            let owner = all.iter().find(|other| other.has_parameter(key));
            let owner = owner.and_then(|owner| owner.kind().name()).unwrap_or_default();
            refuse!("--{key} belongs to another schedule; add --schedule {owner}, or leave it out");
        }
        // A match of two is a round robin, so that is the one name that can go with `--sprt`.
        if self.implied.is_some() && !is_chosen(&all[0]) {
            return Err(sprt::not_a_match_of_two());
        }
        for parameter in schedule.kind_mut().parameters() {
            *parameter.value = *self.parameters.get(parameter.key).unwrap_or(parameter.value);
        }
        schedule.kind().check(entrants)?;
        Ok(schedule)
    }
}
