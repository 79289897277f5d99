//! Who needs a person before the grades are signed, and why. Teams with the same trouble are listed
//! together, since one remedy usually serves them all. `report/concerns.rs` has the words.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::class::Graded;
use super::copied::{identical_teams, likenesses};
use super::grade::{DaysLate, Grade, is_for};
use super::mark::{MarkStatus, Undecided};
use super::rule::students;
use crate::model::identifier::personal_keys;
use crate::model::{Entrant, Launch, Reason};
use crate::process::Lack;
use crate::store::Ledger;

pub struct Concern {
    pub issue: Issue,
    /// The teams, by their own names and not their aliases. Empty if the concern is about everyone.
    pub teams: Vec<String>,
}

#[derive(PartialEq)]
pub enum Issue {
    /// The teams have no bot. `problem` is the first team's, and the others' are much the same.
    /// `is_graded` is false if the cause may lie outside the team's work.
    NoBot {
        problem: String,
        is_graded: bool,
    },
    /// These objectives are not graded.
    Undecided(Undecided, Vec<String>),
    /// The work was late, and nothing says by how much.
    DaysLateUnknown,
    /// The rubric has a late penalty, and nothing says when the work was handed in.
    Undated,
    /// The team has handed in other work since this objective was marked by hand. `None` stands for
    /// the days late.
    MarkOutdated(Option<String>),
    /// A mark by hand counts for nothing, since the rubric or the team no longer has what it names.
    MarkUnused {
        objective: Option<String>,
        student: Option<String>,
    },
    /// The student with this identifier is in each of the teams.
    InSeveralTeams(String),
    /// The build had to choose among the files that were handed in. The text says what it chose.
    Guessed(String),
    /// A game was forfeited for want of this Python module, which the bot imports only in play.
    LacksModule(String),
    /// Every team failed the command of this objective.
    EveryoneFailed(String),
    /// This staff bot forfeited this many games.
    StaffBotForfeits(String, usize),
    /// The team has a benchmark's name, and is graded as a team of students.
    NamedLikeBenchmark,
    /// The entrant came with the class, and is taken for a benchmark because of its name.
    TakenAsBenchmark,
    IdenticalFiles,
    PlayAlike,
    PlaysLikeBuiltin(String),
    RunsBuiltin(String),
}

#[derive(Default)]
struct Concerns(Vec<Concern>);

impl Concerns {
    fn add(&mut self, issue: Issue, team: String) {
        let is_alike = |known: &&mut Concern| match (&known.issue, &issue) {
            (
                Issue::NoBot { problem, is_graded },
                Issue::NoBot { problem: other, is_graded: too },
            ) => is_graded == too && gist(problem) == gist(other),
            (known, _) => *known == issue,
        };
        match self.0.iter_mut().find(is_alike) {
            Some(known) => known.teams.push(team),
            None => self.0.push(Concern { issue, teams: vec![team] }),
        }
    }

    fn add_set(&mut self, issue: Issue, teams: Vec<String>) {
        self.0.push(Concern { issue, teams });
    }
}

/// A build's problem without the file, the line and the quoted names, which differ by team.
fn gist(problem: &str) -> String {
    let message = problem.rsplit_once("error: ").map_or(problem, |(_, message)| message);
    // Only names in a compiler's quotation marks are dropped. Any other name is that of a missing
    // tool, and each tool has its own remedy.
    let parts = message.split(['\'', '‘', '’', '`']).step_by(2);
    parts.flat_map(str::chars).filter(|c| !c.is_ascii_digit()).collect()
}

/// Lists the concerns, the most urgent first. `ledger` is `None` if nothing was stored before the
/// time ran out.
pub fn concerns(ledger: Option<&Ledger>, graded: &Graded) -> Result<Vec<Concern>> {
    let mut found = Concerns::default();
    for team in &graded.grades {
        for grade in team.with_partners() {
            of_grade(grade, team, graded, &mut found);
        }
    }
    for (at, objective) in graded.rubric().objectives.iter().enumerate() {
        let is_missed = |grade: &Grade| grade.objectives[at].status == MarkStatus::Missed;
        let everyone_failed = graded.grades.len() > 1 && graded.grades.iter().all(is_missed);
        if objective.goal.command().is_some() && everyone_failed {
            found.add_set(Issue::EveryoneFailed(objective.name.clone()), Vec::new());
        }
    }
    for name in &graded.rule.namesakes {
        found.add_set(Issue::NamedLikeBenchmark, vec![name.clone()]);
    }
    for name in &graded.rule.doubtful {
        found.add_set(Issue::TakenAsBenchmark, vec![name.clone()]);
    }
    of_students_in_several_teams(graded, &mut found);
    if let Some(ledger) = ledger {
        of_guesses(ledger, graded, &mut found);
        of_missing_modules(ledger, graded, &mut found)?;
        of_staff_bots(ledger, graded, &mut found);
        of_unused_marks(ledger, graded, &mut found);
        of_copied_work(ledger, graded, &mut found)?;
    }
    // What keeps a grade from the sheet comes first.
    found.0.sort_by_key(|concern| match concern.issue {
        Issue::NoBot { is_graded: false, .. }
        | Issue::Undecided(..)
        | Issue::DaysLateUnknown
        | Issue::InSeveralTeams(_) => 0,
        Issue::NoBot { .. } => 1,
        _ => 2,
    });
    Ok(found.0)
}

/// Adds the concerns about one `grade`, which is that of the `team` or of one of its partners.
fn of_grade(grade: &Grade, team: &Grade, graded: &Graded, found: &mut Concerns) {
    let is_partner = grade.student.is_some();
    let mut causes: Vec<(Undecided, Vec<String>)> = Vec::new();
    for (mark, teams_mark) in grade.objectives.iter().zip(&team.objectives) {
        // What a partner shares with the team is listed for the team.
        if is_partner && mark.why == teams_mark.why {
            continue;
        }
        if mark.by_hand.as_ref().is_some_and(|given| given.is_outdated) {
            found.add(Issue::MarkOutdated(Some(mark.name.clone())), grade.staff_label());
        }
        // Once each partner has a grade of their own, nobody gets the team's.
        let is_needed = mark.max_points > 0.0
            && team.with_partners().any(|one| !one.members.is_empty() && one.sum.grade.is_none());
        let Some(cause) = mark.undecided.as_ref().filter(|_| is_needed) else { continue };
        match causes.iter_mut().find(|(known, _)| known == cause) {
            Some((_, objectives)) => objectives.push(mark.name.clone()),
            None => causes.push((cause.clone(), vec![mark.name.clone()])),
        }
    }
    let has_cause = |cause| causes.iter().any(|(known, _)| *known == cause);
    let is_settled = has_cause(Undecided::Withdrawn)
        || grade.objectives.iter().all(|mark| mark.by_hand.is_some());
    if let Some(problem) = grade.problem.clone().filter(|_| !is_partner && !is_settled) {
        let is_graded = !has_cause(Undecided::CannotPlay);
        found.add(Issue::NoBot { problem, is_graded }, grade.staff_label());
    }
    for (cause, mut objectives) in causes {
        // These have one remedy, whichever objectives they concern.
        if matches!(cause, Undecided::Withdrawn | Undecided::Unplayed(_)) {
            objectives.clear();
        }
        if cause != Undecided::CannotPlay {
            found.add(Issue::Undecided(cause, objectives), grade.staff_label());
        }
    }
    if graded.rubric().late.is_none() || is_partner && grade.days_late == team.days_late {
        return;
    }
    let issue = match grade.days_late {
        DaysLate::Unknown if grade.sum.grade.is_none() => Issue::DaysLateUnknown,
        DaysLate::Undated if grade.sum.total > 0.0 => Issue::Undated,
        DaysLate::ByHand { is_outdated: true, .. } => Issue::MarkOutdated(None),
        _ => return,
    };
    found.add(issue, grade.staff_label());
}

fn of_students_in_several_teams(graded: &Graded, found: &mut Concerns) {
    let (mut first_team, mut told) = (HashMap::new(), HashSet::new());
    for grade in graded.every_grade().filter(|grade| !grade.is_withdrawn()) {
        for key in personal_keys(&grade.members) {
            let first = *first_team.entry(key.clone()).or_insert(&grade.team);
            if *first != grade.team && told.insert((first, &grade.team)) {
                let teams = vec![first.clone(), grade.team.clone()];
                found.add_set(Issue::InSeveralTeams(key.1), teams);
            }
        }
    }
}

fn of_guesses(ledger: &Ledger, graded: &Graded, found: &mut Concerns) {
    for at in students(ledger.tournament(), graded.rubric()) {
        let entrant = &ledger.tournament().entrants[at];
        for guess in entrant.guesses.iter().filter(|_| ledger.withdrawal(at).is_none()) {
            found.add(Issue::Guessed(guess.clone()), entrant.team().into());
        }
    }
}

fn of_missing_modules(ledger: &Ledger, graded: &Graded, found: &mut Concerns) -> Result<()> {
    let games = ledger.counted_by_team();
    for at in students(ledger.tournament(), graded.rubric()) {
        for game in &games[at] {
            let seat = game.fixture.seat_of(at);
            if game.reason != Some(Reason::Crash) || !game.score.forfeited[seat] {
                continue;
            }
            let printed = &ledger.load(game)?.record.players[seat].stderr_tail;
            if let Some(module) = printed.as_deref().and_then(Lack::module_named_by) {
                found.add(
                    Issue::LacksModule(module),
                    ledger.tournament().entrants[at].team().into(),
                );
                break;
            }
        }
    }
    Ok(())
}

/// Reports a staff bot that sometimes forfeits, even if no grade depends on those games.
fn of_staff_bots(ledger: &Ledger, graded: &Graded, found: &mut Concerns) {
    let objectives = &graded.rubric().objectives;
    for name in &graded.rubric().staff {
        let is_its = |concern: &Concern| {
            matches!(&concern.issue,
                Issue::Undecided(Undecided::StaffBotAbsent(bot) | Undecided::StaffBotForfeited(bot), _)
                    if bot == name)
        };
        let is_rival =
            objectives.iter().any(|one| one.points > 0.0 && one.goal.rival() == Some(name));
        let Some(bot) = ledger.tournament().position(name).filter(|_| is_rival) else { continue };
        let games = ledger.counted_of(Some(bot)).into_iter();
        let forfeits = games.filter(|game| {
            let seat = game.fixture.seat_of(bot);
            game.score.forfeited[seat] && ledger.ruling(game).is_none()
        });
        let forfeits = forfeits.count();
        if forfeits > 0 && !found.0.iter().any(is_its) {
            found.add_set(Issue::StaffBotForfeits(name.clone(), forfeits), Vec::new());
        }
    }
}

fn of_unused_marks(ledger: &Ledger, graded: &Graded, found: &mut Concerns) {
    let rubric = graded.rubric();
    for mark in ledger.marks() {
        let subject = &mark.subject;
        let Some(team) = ledger.tournament().position(&subject.team) else { continue };
        let entrant = &ledger.tournament().entrants[team];
        let is_in_rubric = subject.objective.as_ref().map_or(rubric.late.is_some(), |name| {
            rubric.objectives.iter().any(|objective| objective.name == *name)
        });
        let is_in_team =
            subject.student.is_none() || entrant.students().iter().any(|one| is_for(mark, one));
        if !is_in_rubric || !is_in_team {
            let student = subject.student.clone().filter(|_| !is_in_team).map(|(_, value)| value);
            let issue = Issue::MarkUnused { objective: subject.objective.clone(), student };
            found.add(issue, entrant.team().into());
        }
    }
}

fn of_copied_work(ledger: &Ledger, graded: &Graded, found: &mut Concerns) -> Result<()> {
    let tournament = ledger.tournament();
    let name = |&at: &usize| tournament.entrants[at].team().to_owned();
    let students = students(tournament, graded.rubric());
    for names in identical_teams(&tournament.entrants) {
        let teams = names.iter().filter_map(|name| tournament.position(name));
        found.add_set(Issue::IdenticalFiles, teams.map(|at| name(&at)).collect());
    }
    for at in &students {
        if let Some(builtin) = &tournament.entrants[*at].runs_builtin {
            found.add(Issue::RunsBuiltin(builtin.clone()), name(at));
        }
    }
    let likenesses = likenesses(ledger, &students)?;
    for (builtin, teams) in likenesses.like_builtin {
        for at in teams.iter().filter(|&&at| tournament.entrants[at].runs_builtin.is_none()) {
            found.add(Issue::PlaysLikeBuiltin(builtin.clone()), name(at));
        }
    }
    for set in likenesses.alike {
        let entrants = || set.iter().map(|&at| &tournament.entrants[at]);
        let first = &tournament.entrants[set[0]].contents_hash;
        let is_a_copy = |one: &Entrant| first.is_some() && one.contents_hash == *first;
        let is_a_builtin = |one: &Entrant| {
            one.runs_builtin.is_some() || matches!(one.contestant.launch, Launch::Builtin(_))
        };
        if !entrants().all(is_a_copy) && !entrants().all(is_a_builtin) {
            found.add_set(Issue::PlayAlike, set.iter().map(name).collect());
        }
    }
    Ok(())
}
