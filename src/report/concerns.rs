//! Words each concern about a grade that needs a person: the teams, the trouble and the way out.

use serde_json::{Value, json};

use crate::grading::{Concern, Issue, Undecided, Unplayed};
use crate::support::{capitalised, count, list, printable, quote, shell_word};

/// The results folder, as the suggested commands name it.
pub struct Place {
    /// The folder's path, already quoted for a shell.
    pub dir: String,
    /// The subcommand that resumes the folder, such as `tournament`.
    pub command: &'static str,
}

/// Returns the trouble and the way out.
fn words(issue: &Issue, Place { dir, command }: &Place) -> (String, String) {
    let go_on = format!("testgame {command} --out {dir}");
    let by_hand = |objectives: &[String]| {
        let name = match objectives {
            [only] => shell_word(only),
            _ => "NAME".into(),
        };
        format!("testgame mark {dir} TEAM --objective {name} --points N --comment TEXT")
    };
    let replay = |bot: &str| match *command {
        "tournament" => format!("{go_on} --rerun {}", shell_word(bot)),
        _ => go_on.clone(),
    };
    let marked =
        |objective: &Option<String>| objective.as_ref().map_or("the days late".into(), quote);
    let look = format!(
        "no grade changes for that; compare the code from: testgame export {dir} --format sources --out FOLDER"
    );
    match issue {
        Issue::NoBot { problem, is_graded: true } => (
            format!("no points for games, since {problem}"),
            format!("if the fault is the course's, give --build or --overlay to `{}`", replay("TEAM")),
        ),
        Issue::NoBot { problem, is_graded: false } => (
            format!("not graded, since {problem}"),
            format!("then run `{go_on}`; if the fault is the team's, decide with `testgame mark`"),
        ),
        Issue::Undecided(cause, objectives) => {
            let open = match &objectives[..] {
                [] => "not graded".into(),
                [only] => format!("{} is not graded", quote(only)),
                several => format!("{} are not graded", list(several.iter().map(quote))),
            };
            let (why, way_out) = match cause {
                Undecided::Withdrawn => (
                    "the team is withdrawn".into(),
                    "a sheet's cell is left alone; to give a grade, mark each objective with `testgame mark`".into(),
                ),
                Undecided::CannotPlay => ("the team cannot play".into(), format!("run: {go_on}")),
                Undecided::Manual => ("a person marks it".into(), format!("run: {}", by_hand(objectives))),
                Undecided::Unplayed(Unplayed::NotYet) => ("games or tests are missing".into(), format!("run: {go_on}")),
                Undecided::Unplayed(Unplayed::OutOfTime) => ("the time ran out".into(), format!("run: {go_on}")),
                Undecided::Unplayed(Unplayed::HostFailed) => ("this machine failed".into(), format!("mend that, and run: {go_on}")),
                Undecided::NeedsTournament => (
                    "a rank comes from a tournament".into(),
                    "give this rubric to `testgame grade` for the class's tournament".into(),
                ),
                Undecided::TooFewGames(games) => (
                    "too few games were played".into(),
                    format!("use `testgame autograde`, or a tournament with --games-per-pair {games}"),
                ),
                Undecided::StaffBotAbsent(bot) => (
                    format!("the staff's bot {} did not play", quote(bot)),
                    format!("mend it, and run: {}", replay(bot)),
                ),
                Undecided::StaffBotForfeited(bot) => (
                    format!("the staff's bot {} forfeited games that would decide it", quote(bot)),
                    format!("mend it and run `{}`, or decide with `testgame rule` or `testgame mark`", replay(bot)),
                ),
                Undecided::BothForfeited => (
                    "both sides forfeited a game that would decide it".into(),
                    format!("find it with `testgame show {dir} --team TEAM`, and decide it with `testgame rule`"),
                ),
                Undecided::TestVoid => (
                    "this machine could not run the test".into(),
                    format!("`testgame grade {dir} --team TEAM` says why, and tries again"),
                ),
                Undecided::TestUnclear => (
                    "the test printed the wanted words in the middle of a line".into(),
                    format!("read its output with --team, and run: {}", by_hand(objectives)),
                ),
                Undecided::MarkTooHigh => (
                    "a mark by hand is more than it is now worth".into(),
                    format!("run: {}", by_hand(objectives)),
                ),
            };
            (format!("{open}, since {why}"), way_out)
        }
        Issue::DaysLateUnknown => (
            "not graded, since the download says that the work was late, but not how late".into(),
            format!("run: testgame mark {dir} TEAM --late-days N"),
        ),
        Issue::Undated => (
            "nothing says when the work was handed in, so no late penalty is taken off".into(),
            format!("for any that was late, run: testgame mark {dir} TEAM --late-days N"),
        ),
        Issue::MarkOutdated(objective) => (
            format!("the submission has changed since {} was marked by hand", marked(objective)),
            "the mark still counts; give it again to confirm it, or take it back with --undo".into(),
        ),
        Issue::MarkUnused { objective, student } => (
            match student {
                Some(student) => format!("a mark by hand for {} counts for nothing, since {} has left the team", marked(objective), quote(student)),
                None => format!("a mark by hand for {} counts for nothing, since the rubric no longer has that", marked(objective)),
            },
            "give it again where it now belongs, and take the old one back with `testgame mark --undo`".into(),
        ),
        Issue::InSeveralTeams(student) => (
            format!("the student {} is in both, and so gets no grade in a sheet", quote(student)),
            format!("correct the roster and run `{go_on}`, or take one team out with `testgame withdraw`"),
        ),
        Issue::Guessed(guess) => (
            format!("the grade rests on a guess: {guess}"),
            format!("if it is wrong, give the right work with: testgame tournament --out {dir} --rerun TEAM=PATH"),
        ),
        Issue::LacksModule(module) => (
            format!("games were forfeited for want of the Python module {}", quote(module)),
            format!("if the course allows it, add it to the game's requirements and grade into a new folder or, where there are none, install it and run `testgame tournament --out {dir} --rerun TEAM`"),
        ),
        Issue::EveryoneFailed(objective) => (
            format!("every team failed {}", quote(objective)),
            "check its command; a mended one is run again when you give --rubric".into(),
        ),
        Issue::StaffBotForfeits(bot, games) => (
            format!("the staff's bot {} forfeited {}", quote(bot), count(*games, "game")),
            "no grade hangs on those".into(),
        ),
        Issue::NamedLikeBenchmark => (
            "this team has a benchmark's name, and is graded as students".into(),
            "if it is the staff's bot, add --benchmark NAME=POINTS".into(),
        ),
        Issue::TakenAsBenchmark => (
            "this entrant came with the class, but is taken for a benchmark by its name, and gets no grade".into(),
            "if it is a team of students, add --benchmark NAME=none; confirm it with --benchmark NAME=POINTS".into(),
        ),
        Issue::IdenticalFiles => ("these teams handed in identical files".into(), "no grade changes for that".into()),
        Issue::PlayAlike => ("these play move for move alike".into(), look),
        Issue::PlaysLikeBuiltin(name) => (format!("every move is one that the built-in {name} would make"), look),
        Issue::RunsBuiltin(name) => (format!("the bot runs testgame's own built-in {name}"), look),
    }
}

/// A concern on one line, for a warning beside other output.
pub fn line(concern: &Concern, place: &Place) -> String {
    let (trouble, way_out) = words(&concern.issue, place);
    let colon = if concern.teams.is_empty() { "" } else { ": " };
    let teams = concern.teams.iter().map(quote).collect::<Vec<_>>().join(", ");
    printable(&format!("{teams}{colon}{trouble}; {way_out}"))
}

/// All the concerns, as the section that follows a class's table of grades.
pub fn section(concerns: &[Concern], place: &Place) -> String {
    if concerns.is_empty() {
        return "Nothing needs a person.".into();
    }
    let paragraph = |concern: &Concern| {
        let (trouble, way_out) = words(&concern.issue, place);
        let who =
            if concern.teams.is_empty() { "Everyone".into() } else { concern.teams.join(", ") };
        let lines = [
            format!("  {who}"),
            format!("    {}.", capitalised(&trouble)),
            format!("    {}", capitalised(&way_out)),
        ];
        lines.map(|line| printable(&line)).join("\n")
    };
    format!("Needs a person:\n{}", concerns.iter().map(paragraph).collect::<Vec<_>>().join("\n"))
}

pub fn json(concern: &Concern, place: &Place) -> Value {
    let (why, next) = words(&concern.issue, place);
    json!({ "teams": concern.teams, "why": why, "next": next })
}
