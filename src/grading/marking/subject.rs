//! Finds the team, the partner and the objective that a mark names.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::grading::grade::is_for;
use crate::grading::rule::students;
use crate::model::identifier::{IdentifierKind, Key, keys, plain};
use crate::model::{Entrant, Objective, Rubric, Student, Tournament};
use crate::store::{HandMark, Ledger};
use crate::support::{Refusal, list, quote, refuse};

/// An identifier's heading and value.
type Identifier = (String, String);

/// The teams and the students that can be marked.
pub struct ClassList<'a> {
    tournament: &'a Tournament,
    students: HashSet<usize>,
    /// The marks in force by their team's name, the oldest first.
    marks: HashMap<&'a str, Vec<&'a HandMark>>,
    /// The headings of all the identifiers in `teams`.
    headings: BTreeSet<String>,
    /// The teams that have each identifier, among their members or in their marks.
    teams: HashMap<Key, Vec<usize>>,
}

impl<'a> ClassList<'a> {
    pub fn of(ledger: &'a Ledger, rubric: &Rubric) -> ClassList<'a> {
        let tournament = ledger.tournament();
        let mut marks = HashMap::<_, Vec<&HandMark>>::new();
        for mark in ledger.marks() {
            marks.entry(mark.subject.team.as_str()).or_default().push(mark);
        }
        let students: HashSet<_> = students(tournament, rubric).into_iter().collect();
        let (mut headings, mut teams) = (BTreeSet::new(), HashMap::<_, Vec<_>>::new());
        for &at in &students {
            let entrant = &tournament.entrants[at];
            let marked = marks.get(entrant.name()).into_iter().flatten();
            let marked = marked.filter_map(|mark| mark.subject.student.clone());
            let own = entrant.students().into_iter().flat_map(|member| member.identifiers);
            for (heading, value) in own.chain(marked) {
                for key in keys(&heading, &value) {
                    teams.entry(key).or_default().push(at);
                }
                headings.insert(heading);
            }
        }
        ClassList { tournament, students, marks, headings, teams }
    }

    pub fn marks_of(&self, team: &Entrant) -> &[&'a HandMark] {
        self.marks.get(team.name()).map_or(&[], Vec::as_slice)
    }

    /// Finds the team, and also an identifier if the mark is for one of several partners. `who` is
    /// a team's name or alias, or a student's identifier. `member` is the identifier of a student
    /// in that team.
    pub fn find(
        &self,
        who: &str,
        member: Option<&str>,
    ) -> Result<(&'a Entrant, Option<Identifier>), Refusal> {
        let tournament = self.tournament;
        let named = tournament.named(who);
        if named.is_some_and(|at| !self.students.contains(&at)) {
            refuse!("{} is a bot of the staff's, and gets no grade; name a team", quote(who));
        }
        let typed = member.unwrap_or(who);
        let wanted = self.headings.iter().flat_map(|heading| keys(heading, typed));
        let mut teams: BTreeSet<_> =
            wanted.flat_map(|key| self.teams.get(&key)).flatten().collect();
        // A name that is both a team's and its member's means the team, unless `member` is given.
        teams.retain(|&&at| member.is_some() == (Some(at) == named));
        let mut found = Vec::new();
        for entrant in teams.into_iter().map(|&at| &tournament.entrants[at]) {
            let own = identifiers_like(typed, entrant, self.marks_of(entrant));
            found.extend(own.into_iter().map(|identifier| (entrant, identifier)));
        }
        found.extend(named.filter(|_| member.is_none()).map(|at| (&tournament.entrants[at], None)));
        found.dedup_by(|one, other| one.0.name() == other.0.name() && one.1 == other.1);
        match (&found[..], named) {
            ([only], _) => Ok(only.clone()),
            ([], Some(_)) => {
                refuse!("no member of {} has the identifier {}; check it", quote(who), quote(typed))
            }
            ([], None) => {
                let unknown = tournament.find(who).err().map(|cause| cause.0).unwrap_or_default();
                Err(Refusal(unknown.replacen("no entrant", "no team or student", 1)))
            }
            (several, _) => refuse!(
                "{} fits several teams or students, in {}; give both the team and the identifier, in a file of marks",
                quote(typed),
                list(several.iter().map(|(entrant, _)| quote(entrant.team())))
            ),
        }
    }
}

/// Finds the team's members who have the `typed` identifier, and returns the identifier that a mark
/// for each must name. That is `None` for a team of one. `in_force` are the team's marks.
fn identifiers_like(
    typed: &str,
    entrant: &Entrant,
    in_force: &[&HandMark],
) -> Vec<Option<Identifier>> {
    let members = entrant.students();
    let is_typed = |(heading, value): &&Identifier| {
        // A column such as a section or a score says nothing of who a student is.
        let says_who = IdentifierKind::of(heading).is_personal() || {
            let heading = plain(heading);
            ["id", "identifier", "number", "username"].iter().any(|end| heading.ends_with(end))
        };
        says_who && keys(heading, typed).iter().any(|key| keys(heading, value).contains(key))
    };
    let of_member = |member: &Student| {
        let found = member.identifiers.iter().find(is_typed)?;
        // All of a student's marks name the same identifier, so that a later one replaces another.
        let earlier = in_force.iter().find(|mark| is_for(mark, member));
        let earlier = earlier.and_then(|mark| mark.subject.student.clone());
        Some(earlier.or((members.len() > 1).then(|| found.clone())))
    };
    let found: Vec<_> = members.iter().filter_map(of_member).collect();
    // A student who has left the team is found by their marks, so that those can be taken back.
    let unused = in_force.iter().filter(|mark| members.iter().all(|member| !is_for(mark, member)));
    let left = unused.filter_map(|mark| mark.subject.student.as_ref()).find(is_typed).cloned();
    if found.is_empty() { left.into_iter().map(Some).collect() } else { found }
}

/// The objective with this name in any letter case, or else the only one against this opponent.
pub fn objective<'a>(typed: &str, rubric: &'a Rubric) -> Option<&'a Objective> {
    let only = |fits: &dyn Fn(&&Objective) -> bool| {
        let mut found = rubric.objectives.iter().filter(fits);
        found.next().filter(|_| found.next().is_none())
    };
    only(&|one| one.name == typed)
        .or_else(|| only(&|one| one.name.to_lowercase() == typed.to_lowercase()))
        .or_else(|| {
            only(&|one| one.goal.rival().is_some_and(|bot| bot.eq_ignore_ascii_case(typed)))
        })
}
