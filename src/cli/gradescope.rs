//! `testgame gradescope`: the zip to upload as an assignment's autograder.

use std::path::PathBuf;

use anyhow::Result;

use super::autograde::{self, SERVICE_BUDGET};
use super::config;
use crate::grading::rubric::RubricFile;
use crate::grading::services::gradescope::ZipRequest;
use crate::model::Millis;
use crate::report::console::Console;
use crate::support::files::extension;
use crate::support::output::{print, warn};
use crate::support::{list, printable, refuse};

/// Write the zip that Gradescope takes as an autograder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  testgame gradescope --rubric cs2-week1 --out autograder.zip")]
pub struct Args {
    /// cs2-week1, cs2-week2 or a TOML file of objectives and settings
    #[arg(long, value_name = "NAME|FILE")]
    pub rubric: String,

    /// The zip to write
    #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
    out: PathBuf,

    /// The assignment's timeout on Gradescope [default: 10m]
    #[arg(long, value_name = "TIME")]
    time_budget: Option<Millis>,

    /// A package of the image's system to install besides g++, make, Python and Java
    #[arg(long, value_name = "NAME", value_parser = package)]
    package: Vec<String>,

    /// Write no zip, and only show that a game can be played here. The zip's set-up gives this
    #[arg(long, hide = true)]
    prove: bool,
}

/// `graded_as` holds the rubric's settings, parsed as the flags of `autograde`.
pub fn run(args: Args, graded_as: autograde::Args) -> Result<()> {
    if !crate::process::ABILITIES.isolates {
        refuse!(
            "the zip has to hold a testgame for Linux, which Gradescope runs, and this one is not; give this command on Linux, with a static testgame (see docs/install.md)"
        );
    }
    if args.out.is_file() && extension(&args.out) != "zip" {
        refuse!("{} exists, and is no zip; give another --out", args.out.display());
    }
    let rubric = RubricFile::read(&args.rubric)?;
    let request = ZipRequest {
        named_files: config::named_files(&rubric.path, &rubric.settings),
        rubric,
        games: graded_as.game.choices()?,
        openings: graded_as.openings.choice(),
        class: graded_as.submissions.choices()?,
        time_budget: args.time_budget.or(graded_as.time_budget).unwrap_or(SERVICE_BUDGET),
        packages: args.package,
        out: args.out,
    };
    if args.prove {
        return request.prove(&Console::default());
    }
    let staff_files = request.write(&Console::default())?;
    if !crate::process::is_statically_linked() {
        warn(
            "this testgame needs this machine's C library, which Gradescope's image may lack; write the zip with a static one (see docs/install.md)",
        );
    }
    if !cfg!(target_arch = "x86_64") {
        warn("the zip holds this testgame, which is not for x86-64; Gradescope may not run it");
    }
    let inside = ["testgame".into(), "the rubric".into()]
        .into_iter()
        .chain(staff_files.iter().map(|path| path.display().to_string()));
    print(&printable(&format!("Wrote {}. It holds: {}.", request.out.display(), list(inside))))
}

fn package(text: &str) -> Result<String, &'static str> {
    let is_name = text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    is_name.then(|| text.into()).ok_or("give one package's name, such as libboost-dev")
}
