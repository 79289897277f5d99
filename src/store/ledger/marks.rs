//! Finds which of the marks by hand are in force.

use std::collections::HashMap;

use super::Ledger;
use crate::store::journal::{Entry, HandMark, MarkSubject, stamp_after};

impl Ledger {
    fn every_mark(&self) -> impl Iterator<Item = &HandMark> {
        self.decisions.iter().filter_map(|decision| match decision {
            Entry::Mark(mark) => Some(mark),
            _ => None,
        })
    }

    /// For each subject, the last mark that has not been taken back. The oldest comes first.
    pub fn marks(&self) -> Vec<&HandMark> {
        let given = self.marks_by_subject().into_values();
        let mut in_force: Vec<_> = given.filter_map(|mut marks| marks.pop()).collect();
        in_force.sort_by_key(|mark| mark.at_ms);
        in_force
    }

    /// Each subject's marks that have not been taken back, oldest first. The last one is in force.
    pub fn marks_by_subject(&self) -> HashMap<&MarkSubject, Vec<&HandMark>> {
        let mut all: Vec<_> = self.every_mark().collect();
        all.sort_by_key(|mark| mark.at_ms);
        // An entry is read twice if its journal's index turns out to be unusable halfway.
        all.dedup();
        let mut given = HashMap::<_, Vec<&HandMark>>::new();
        for mark in all {
            let earlier = given.entry(&mark.subject).or_default();
            match mark.value {
                Some(_) => earlier.push(mark),
                None => _ = earlier.pop(),
            }
        }
        given
    }

    /// The time for a new mark, which is later than that of every mark so far.
    pub fn next_mark_stamp(&self) -> u64 {
        stamp_after(self.every_mark().map(|mark| mark.at_ms).max())
    }
}
