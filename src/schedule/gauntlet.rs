//! The first entrants play all the others.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::first_moves;
use super::kind::{Parameter, ScheduleKind};
use super::plan::{Field, Plan};
use crate::support::{Refusal, refuse};

/// The first entrants play all the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Gauntlet {
    pub challengers: usize,
}

impl ScheduleKind for Gauntlet {
    fn usual(_: usize) -> Self {
        Gauntlet { challengers: 1 }
    }

    fn name(&self) -> Option<&'static str> {
        Some("gauntlet")
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let about = "How many of the first entrants run the gauntlet [default: 1]";
        vec![Parameter { key: "challengers", about, value: &mut self.challengers }]
    }

    fn check(&self, entrants: usize) -> Result<(), Refusal> {
        let challengers = self.challengers;
        if challengers >= entrants {
            refuse!(
                "{challengers} challengers among {entrants} entrants have nobody to play; lower --challengers"
            );
        }
        Ok(())
    }

    fn has_fixed_pairs(&self) -> bool {
        true
    }

    fn challengers(&self) -> usize {
        self.challengers
    }

    fn plan(&self, field: &Field) -> Plan {
        let (challengers, others): (Vec<usize>, Vec<usize>) =
            field.remaining().iter().partition(|&&entrant| entrant < self.challengers);
        let pairs =
            others.iter().flat_map(|&other| challengers.iter().map(move |&one| [one, other]));
        let mut matches: Vec<_> = pairs.map(|pair| field.pairing(0, pair)).collect();
        let sides = [0..self.challengers, self.challengers..field.names.len()];
        first_moves::alternate(field, &sides.map(Vec::from_iter), &mut matches);
        Plan { matches, ..Plan::default() }
    }
}
