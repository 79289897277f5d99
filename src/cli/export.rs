//! `testgame export`: the games for other programs, a static site, or the teams' sources.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use super::results::ResultsArgs;
use super::serve::PageFlags;
use crate::games::AnyGame;
use crate::grading::sources::{self, Exported};
use crate::model::GameRecord;
use crate::store::Ledger;
use crate::support::output::{print, print_lines, warn};
use crate::support::{count, list, quote, refuse, shell_word};
use crate::web::write_site;

const EXAMPLES: &str = "\
Examples:
  testgame export results/final --format ggf > final.ggf
  testgame export results/final --format html --out public_html/final
  testgame export results/final --format sources --out sources";

/// Write out the games, a web site of them, or the teams' sources
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    results: ResultsArgs,

    #[arg(long, ignore_case = true, default_value = "jsonl")]
    format: ExportFormat,

    /// Only this team's games
    #[arg(long, value_name = "NAME")]
    team: Option<String>,

    /// The games that no longer count, after a rerun or a withdrawal
    #[arg(long)]
    replaced: bool,

    /// The folder for --format sources, or for html [default: DIR/site]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,

    /// Give each Othello game of the site its review and its evaluation graph
    #[arg(long, help_heading = "Web pages")]
    graphs: bool,

    #[command(flatten)]
    pages: PageFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum ExportFormat {
    /// Game records
    Jsonl,
    /// Only the moves
    Transcript,
    /// For Othello programs
    Ggf,
    /// A site of standings and replays that needs no server
    Html,
    /// A folder of source files for each team, for a similarity checker
    Sources,
}

pub fn run(args: Args) -> Result<()> {
    let ledger = args.results.open()?;
    let write: fn(&dyn AnyGame, &GameRecord) -> Result<String> = match args.format {
        ExportFormat::Html => return export_site(args, ledger),
        ExportFormat::Sources => return export_sources(&args, &ledger),
        _ if args.out.is_some() || args.graphs || args.pages.any() => refuse!(
            "--out, --graphs, --title and --publish-logs are for --format html; other formats go \
             to stdout"
        ),
        ExportFormat::Jsonl => |_, record| Ok(serde_json::to_string(record)?),
        ExportFormat::Transcript => |game, record| game.transcript(record),
        ExportFormat::Ggf => |game, record| game.ggf(record),
    };
    let team = args.team.map(|name| ledger.tournament().find(&name)).transpose()?;
    let games = if args.replaced { ledger.uncounted_of(team) } else { ledger.counted_of(team) };
    print_lines(
        games.into_iter().map(|game| write(ledger.game().as_ref(), &ledger.load(game)?.record)),
    )
}

fn export_sources(args: &Args, ledger: &Ledger) -> Result<()> {
    if args.replaced || args.graphs || args.pages.any() || ledger.is_past() {
        refuse!("the sources are those that play now; give only --out, and perhaps --team");
    }
    let Some(out) = &args.out else {
        refuse!("there is nowhere to put the sources; add --out FOLDER")
    };
    let team = args.team.as_ref().map(|name| ledger.tournament().find(name)).transpose()?;
    let Exported { teams, files, without_sources } = sources::export(ledger, team, out)?;
    if !without_sources.is_empty() {
        warn(&format!("there is no source file of {}", list(without_sources.iter().map(quote))));
    }
    print(&format!(
        "Wrote {} of {} to {}.",
        count(files, "file"),
        count(teams, "team"),
        shell_word(out)
    ))
}

fn export_site(args: Args, ledger: Ledger) -> Result<()> {
    if args.team.is_some() || args.replaced {
        refuse!("a site holds all the games that count; leave out --team and --replaced");
    }
    let out = args.out.unwrap_or_else(|| args.results.dir.join("site"));
    for edited in write_site(ledger, &out, args.pages.publication(), args.graphs)? {
        warn(&format!(
            "{} was edited or is from testgame 0.1.0, so it is left as it is; delete it to get the new one",
            edited.display()
        ));
    }
    print(&out.join("index.html").to_string_lossy())
}
