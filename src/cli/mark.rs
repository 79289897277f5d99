//! `testgame mark`: the staff give points by hand, or take them back.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, value_parser};

use crate::grading::marking::{self, MOST_DAYS_LATE, MarkFor, MarkRequest, Marked};
use crate::report::grade_table;
use crate::runner::play::open_results;
use crate::support::output::{note, print, warn};
use crate::support::{count, list, printable, refuse};

const ABOUT: &str = "\
A mark takes the place of what the rubric gives, and outlasts new builds, games and rubrics.
The student reads its comment.

Examples:
  testgame mark results/final alpha --objective README --points 2 --comment \"Clear and complete\"
  testgame mark results/final 1003 --late-days 1
  testgame mark results/final --from marks.csv      headed team,objective,points,comment
  testgame mark results/final alpha --objective README --undo";

/// Set an objective's points by hand, for a team or one partner
#[derive(clap::Args)]
#[command(after_help = ABOUT, group = ArgGroup::new("what").args(["objective", "late_days", "from"]))]
pub struct Args {
    /// The results folder
    dir: PathBuf,

    /// The team's name or alias, or a member's identifier for that partner alone
    #[arg(required_unless_present = "from", conflicts_with = "from")]
    team: Option<String>,

    /// The objective, as the rubric names it
    #[arg(long, value_name = "NAME")]
    objective: Option<String>,

    /// The points that it gets
    #[arg(long, value_name = "N", requires = "objective", allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["late_days", "from", "undo"])]
    points: Option<f64>,

    /// Why; the student reads it
    #[arg(long, value_name = "TEXT", value_parser = super::flags::reason, conflicts_with_all = ["from", "undo"])]
    comment: Option<String>,

    /// How many days late the work was, in place of what its commit or download says
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(MOST_DAYS_LATE)))]
    late_days: Option<u32>,

    /// A CSV with a mark on each row
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Take back that mark, or else the team's last one. Any mark that it replaced counts again
    #[arg(long)]
    undo: bool,
}

pub fn run(args: Args) -> Result<()> {
    let requests = match (&args.from, args.team) {
        (Some(file), _) => {
            let (requests, unfilled) = marking::read(file)?;
            if !unfilled.is_empty() {
                warn(&printable(&format!(
                    "{} line {}: nothing is filled in, so nothing is marked",
                    file.display(),
                    list(unfilled)
                )));
            }
            requests
        }
        (None, team) => {
            let what = match (args.objective, args.late_days) {
                (Some(_), _) if !args.undo && (args.points.is_none() || args.comment.is_none()) => {
                    refuse!(
                        "a mark needs its points and a reason for the student; add --points N --comment TEXT"
                    )
                }
                (Some(objective), _) => MarkFor::Points { objective, points: args.points },
                (None, Some(days)) => MarkFor::DaysLate(days),
                (None, None) if args.undo => MarkFor::Last,
                (None, None) => {
                    refuse!("there is nothing to mark; add --objective NAME or --late-days N")
                }
            };
            let (who, comment) = (team.unwrap_or_default(), args.comment.unwrap_or_default());
            vec![MarkRequest { line: 0, who, member: None, what, comment }]
        }
    };
    let asked = requests.len();
    let mut ledger = open_results(&args.dir)?;
    let Marked { stored, replaced, graded } =
        marking::mark(&mut ledger, requests, args.undo, args.from.as_deref())?;
    if args.undo && args.late_days.is_some() {
        note("note: --undo takes back the last mark of days late, whatever number it gave");
    }
    if !replaced.is_empty() {
        warn(&format!(
            "line {} of the file was given before, and a later mark has replaced it; that one stays until you take it back with --undo",
            list(replaced)
        ));
    }
    let verb = if args.undo { "Took back" } else { "Stored" };
    let mut lines = vec![format!("{verb} {}.", count(stored.len(), "mark"))];
    if stored.len() < asked {
        lines[0] += &format!(" {} had been given already.", count(asked - stored.len(), "mark"));
    }
    let marked: HashSet<_> = stored.iter().map(|mark| &mark.subject.team).collect();
    for grade in graded.every_grade().filter(|grade| marked.contains(&grade.name)) {
        let (who, most) = (grade.staff_label(), grade.sum.max_points);
        lines.push(printable(&match grade.sum.grade {
            Some(points) => format!("  {who}: {points} of {most}"),
            None => format!("  {who}: {}", grade_table::standing(&grade.sum)),
        }));
    }
    print(&lines.join("\n"))
}
