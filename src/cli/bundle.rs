//! `testgame bundle`: what each team may take home.

use std::path::PathBuf;

use anyhow::Result;

use super::grade::GradingFlags;
use super::results::ResultsArgs;
use crate::grading::{self, Rule};
use crate::report::console::{Console, warn_if_unfinished};
use crate::report::{self, grade_table};
use crate::standings::Standings;
use crate::support::output::{note, print, warn};
use crate::support::{count, list, printable, quote};

/// Write a folder for each team, with its own grade, games and logs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  testgame bundle results/final --out handback")]
pub struct Args {
    #[command(flatten)]
    results: ResultsArgs,

    /// A new or empty folder to put them in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Only this team's
    #[arg(long, value_name = "NAME")]
    team: Option<String>,

    #[command(flatten)]
    pub grading: GradingFlags,
}

pub fn run(args: Args) -> Result<()> {
    let ledger = args.results.open()?;
    let choices = args.grading.choices(&ledger)?;
    let only = args.team.map(|name| ledger.tournament().find(&name)).transpose()?;
    let standings = Standings::of(&ledger);
    let is_chosen = !choices.is_empty() || Rule::stored(ledger.folder())?.is_chosen();
    // A ladder is for practice, so it has grades only once somebody has chosen a rubric for it.
    let is_graded = is_chosen || !ledger.tournament().policy().is_practice;
    let graded = match is_graded
        .then(|| grading::grade(&ledger, &standings, choices, &Console::default()))
    {
        // Games and ranks are worth handing back even where there is nothing to grade against.
        Some(Err(cause)) if cause.is::<grading::NoBenchmark>() => {
            note(&format!("note: the bundles hold ranks but no grades: {cause:#}"));
            None
        }
        graded => graded.transpose()?,
    };
    if let Some(graded) = &graded {
        if let Some(changes) = grade_table::changes(&graded.changes) {
            note(&changes);
        }
        let worth =
            graded.rubric().objectives.iter().map(|one| format!("{}={}", one.name, one.points));
        note(&format!("Grading against {}.", printable(&list(worth))));
        let open = graded.every_grade().filter(|grade| grade.sum.grade.is_none());
        let open = list(open.map(|grade| quote(grade.staff_label())));
        if !open.is_empty() {
            warn(&format!(
                "these are handed back as not graded: {open}; `testgame grade` says why"
            ));
        }
    }
    let teams =
        only.map_or_else(|| report::bundle::teams(&ledger, graded.as_ref()), |team| vec![team]);
    warn_if_unfinished(&standings, "bundles");
    console::set_colors_enabled(false);
    let partners =
        report::bundle::write_all(&ledger, &standings, graded.as_ref(), &teams, &args.out)?;
    if !partners.is_empty() {
        note(&format!("note: give each of these to that partner alone: {}", list(partners)));
    }
    print(&format!("Wrote {} to {}.", count(teams.len(), "bundle"), args.out.display()))
}
