//! `testgame bundle`: what each team may take home.

use std::path::PathBuf;

use anyhow::Result;

use super::grade::GradingFlags;
use super::results::ResultsArgs;
use crate::report;
use crate::report::console::{Console, warn_if_unfinished};
use crate::runner::Refusal;
use crate::runner::grading::{self, Graded};
use crate::standings::Standings;
use crate::support::output::{note, print, warn};
use crate::support::text::{count, list, printable};

/// Write a folder for each team, with its grade, games and logs and nothing of another team's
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
    let choices = args.grading.choices()?;
    let ledger = args.results.open()?;
    let only = args.team.map(|name| ledger.tournament.find(&name)).transpose()?;
    let teams: Vec<_> = (0..ledger.tournament.entrants.len())
        .filter(|&team| only.is_none_or(|only| only == team))
        .collect();
    let (standings, is_chosen) = (Standings::of(&ledger), choices.rubric.is_some());
    let graded = match grading::grade(&ledger, &standings, choices, &Console::default()) {
        Ok(graded) => {
            report::grades::warnings(&graded).iter().for_each(|warning| warn(warning));
            let worth =
                graded.rubric.objectives.iter().map(|one| format!("{}={}", one.name, one.points));
            note(&format!("Grading against {}.", printable(&list(worth))));
            graded
        }
        // Games and ranks are worth handing back even where there is nothing to grade against.
        Err(cause) if cause.is::<Refusal>() && !is_chosen => {
            note(&format!("note: the bundles hold ranks but no grades: {cause}"));
            Graded::default()
        }
        Err(cause) => return Err(cause),
    };
    warn_if_unfinished(&standings, "bundles");
    console::set_colors_enabled(false);
    report::bundle::write_all(&ledger, &standings, &graded, &teams, &args.out)?;
    print(&format!("Wrote {} to {}.", count(teams.len(), "bundle"), args.out.display()))
}
