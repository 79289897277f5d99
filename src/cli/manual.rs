//! `testgame completions` and `testgame man`, both made from the commands' own help.

use anyhow::Result;
use clap_complete::Shell;
use clap_mangen::Man as Page;

use crate::support::output::print_raw;

/// Print a shell's completions
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  testgame completions bash > ~/.local/share/bash-completion/completions/testgame"
)]
pub struct Completions {
    /// The shell that will read them
    shell: Shell,
}

pub fn completions(args: Completions, mut testgame: clap::Command) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut testgame, "testgame", &mut script);
    print_raw(&script)
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  testgame man > ~/.local/share/man/man1/testgame.1")]
pub struct Man {}

/// Prints a single man page, with a section for each command.
pub fn man(testgame: clap::Command) -> Result<()> {
    let mut page = Vec::new();
    let whole = Page::new(testgame.clone());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_options_section(&mut page)?;
    let mut page = String::from_utf8(page)?;
    page += &verbatim(
        "EXAMPLES",
        &testgame.get_after_help().map(ToString::to_string).unwrap_or_default(),
    );
    for command in testgame.get_subcommands().filter(|command| !command.is_hide_set()) {
        let name = format!("testgame {}", command.get_name());
        page += &verbatim(
            &name.to_uppercase(),
            &command.clone().bin_name(&name).term_width(72).render_long_help().to_string(),
        );
    }
    print_raw(page.as_bytes())
}

/// A section of roff that shows `text` exactly as it is.
fn verbatim(title: &str, text: &str) -> String {
    let lines: String = text
        .lines()
        .map(|line| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-")))
        .collect();
    format!(".SH \"{title}\"\n.nf\n{lines}.fi\n")
}
