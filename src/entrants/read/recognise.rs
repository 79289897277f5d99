//! Decides which of a folder's entrants, if any, each submission belongs to.
//!
//! A name that the staff gave stands for a team. Otherwise students are known by their identifiers.
//! Work that shares an identifier with an entrant is that entrant's, whatever it is called, and the
//! work of a namesake with another identifier never is.

use crate::entrants::submission::Submission;
use crate::model::identifier::{Key, personal_keys, share_a_student};
use crate::model::{Entrant, members};

/// A submission and an entrant that it may be.
struct Pair<'a> {
    new: &'a Submission,
    old: &'a Entrant,
    new_keys: &'a [Key],
    old_keys: &'a [Key],
}

impl Pair<'_> {
    fn has_same_name(&self) -> bool {
        self.new.name == self.old.team()
    }

    fn has_same_place(&self) -> bool {
        self.new.origin.place == self.old.origin.place
    }

    fn shares_a_student(&self) -> bool {
        share_a_student(self.new_keys, self.old_keys) == Some(true)
    }

    fn has_other_students(&self) -> bool {
        share_a_student(self.new_keys, self.old_keys) == Some(false)
    }
}

/// The rules that match a submission with an entrant, from the surest to the least sure.
const RULES: [fn(&Pair) -> bool; 8] = [
    // Other identifiers on a row that is otherwise the same are a correction of the roster.
    |pair| {
        pair.new.name_is_given
            && pair.has_same_name()
            && (pair.has_same_place() || !pair.has_other_students())
    },
    |pair| pair.shares_a_student() && pair.new_keys == pair.old_keys,
    // When a team splits or a partner moves, the part that keeps the name is the same team.
    |pair| pair.shares_a_student() && pair.has_same_name(),
    |pair| pair.shares_a_student(),
    |pair| pair.has_same_name() && pair.has_same_place() && !pair.has_other_students(),
    // The entrant's name may have been made distinct from another's.
    |pair| {
        !pair.new.name_is_given
            && pair.has_same_place()
            && pair.old.team().contains(&pair.new.name)
            && !pair.has_other_students()
    },
    |pair| pair.has_same_name() && !pair.has_other_students(),
    // This rule is only for old results folders, which stored no members and may have named a team
    // differently. It matches such an entrant by its place, its argument and its fingerprint, so
    // that resuming the folder does not enter the team a second time.
    |pair @ &Pair { new, old, .. }| {
        pair.has_same_place()
            && new.origin.fingerprint == old.origin.fingerprint
            && new.origin.argument == old.origin.argument
            && old.members.is_empty()
            && !new.members.is_empty()
    },
];

fn keys_of(submission: &Submission) -> Vec<Key> {
    personal_keys(&members(&submission.name, &submission.identifiers, &submission.members))
}

/// For each submission, the position in `existing` of its entrant, or `None` if the team is new.
pub fn recognise(existing: &[Entrant], submissions: &[Submission]) -> Vec<Option<usize>> {
    let old_keys: Vec<_> = existing.iter().map(|old| personal_keys(&old.students())).collect();
    let new_keys: Vec<_> = submissions.iter().map(keys_of).collect();
    let (mut known, mut taken) = (vec![None; submissions.len()], vec![false; existing.len()]);
    for rule in RULES {
        for ((new, new_keys), known) in submissions.iter().zip(&new_keys).zip(&mut known) {
            let fits = |&at: &usize| {
                let (old, old_keys) = (&existing[at], &old_keys[at]);
                !taken[at] && rule(&Pair { new, old, new_keys, old_keys })
            };
            if known.is_none()
                && let Some(at) = (0..existing.len()).find(fits)
            {
                *known = Some(at);
                taken[at] = true;
            }
        }
    }
    known
}
