//! Lays out the help. `--help` has everything, with the commands grouped by who uses them, and `-h`
//! has what fits a screen of 24 lines.

use clap::{Arg, Command};

const GROUPS: [(&str, &[&str]); 3] = [
    ("For students", &["starter", "play", "check", "autograde", "analyze", "compare"]),
    (
        "For staff",
        &[
            "tournament",
            "ladder",
            "standings",
            "show",
            "serve",
            "grade",
            "mark",
            "rule",
            "withdraw",
            "bundle",
            "gradescope",
            "init",
        ],
    ),
    ("Tools", &["export", "work", "bot", "schema", "completions", "man"]),
];

/// The flags that `-h` shows, for each command that has too many to show all.
const USUAL_FLAGS: [(&str, &[&str]); 12] = [
    ("play", &["review", "web", "quiet", "seed", "json"]),
    ("check", &["clock", "format", "jobs"]),
    ("autograde", &["rubric", "out", "format", "time-budget"]),
    ("analyze", &["team", "games", "solve", "json"]),
    ("compare", &["time-budget", "pace", "json"]),
    ("tournament", &["out", "clock", "time-budget", "rerun", "serve"]),
    ("ladder", &["out", "clock", "every", "aliases", "serve"]),
    ("grade", &["rubric", "team", "into", "column", "format"]),
    ("mark", &["objective", "points", "comment", "from", "undo"]),
    ("export", &["format", "team", "out"]),
    ("serve", &["listen", "title"]),
    ("bundle", &["out", "team", "rubric"]),
];

pub const EXAMPLES: &str = "\
Examples:
  testgame player SimplePlayer 60000      one game, with a minute a side
  testgame . BetterPlayer --review        why did the bot in this folder lose?
  testgame compare . ../old               is this version better?
  testgame autograde . --rubric cs2-week1
  testgame tournament class/ BetterPlayer --out results/final
  testgame grade results/final --format csv > grades.csv

Exit codes: 0 done (a forfeit is a result), 1 testgame or the machine failed,
or check found a broken bot, 2 bad usage or input, 130 interrupted.";

/// The help for `--help`.
pub fn grouped(testgame: Command) -> Command {
    let groups = GROUPS.map(|(heading, names)| described(&testgame, heading, names)).join("\n\n");
    let header = *testgame.get_styles().get_header();
    testgame.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}\n\n{header}Options:{header:#}\n{{options}}{{after-help}}"
    ))
}

/// The help for `-h`. It hides flags, but still takes them.
pub fn brief(testgame: Command) -> Command {
    let [(heading, names), others @ ..] = GROUPS;
    let header = *testgame.get_styles().get_header();
    let listed = |(heading, names): (&str, &[&str])| {
        let lines: Vec<_> = names.chunks(8).map(|line| line.join(", ")).collect();
        format!("{header}{heading}:{header:#}\n  {}", lines.join(",\n  "))
    };
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}\n\n{}\n\nFor more: testgame --help, or testgame COMMAND -h\n",
        described(&testgame, heading, names),
        others.map(listed).join("\n"),
    );
    let testgame = testgame.help_template(template).mut_arg("verbose", |flag| flag.hide(true));
    testgame.mut_subcommands(brief_command)
}

fn described(testgame: &Command, heading: &str, names: &[&str]) -> String {
    let (header, literal) =
        (testgame.get_styles().get_header(), testgame.get_styles().get_literal());
    let line = |name: &&str| {
        let about = testgame.find_subcommand(name)?.get_about()?;
        Some(format!("\n  {literal}{name:<11}{literal:#}  {about}"))
    };
    format!("{header}{heading}:{header:#}{}", names.iter().filter_map(line).collect::<String>())
}

fn brief_command(command: Command) -> Command {
    let name = command.get_name().to_owned();
    let usual = USUAL_FLAGS.iter().find(|(known, _)| *known == name).map(|(_, flags)| *flags);
    let notes = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let example = notes.lines().find(|line| line.starts_with("  testgame "));
    let example = example.map(|line| format!("Example:\n{line}\n\n")).unwrap_or_default();
    let hide_if_rare = |flag: Arg| match flag.get_long().zip(usual) {
        Some((long, usual)) if !usual.contains(&long) => flag.hide(true),
        _ if flag.is_positional() => flag,
        _ => flag.help_heading(None::<&str>),
    };
    command.mut_args(hide_if_rare).after_help(format!("{example}For more: testgame {name} --help"))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;
    use crate::cli::typed::flags_of;

    #[test]
    fn every_command_is_in_one_group_and_every_usual_flag_exists() {
        let testgame = Cli::command();
        let mut commands: Vec<_> = testgame.get_subcommands().map(Command::get_name).collect();
        let mut grouped: Vec<_> = GROUPS.iter().flat_map(|(_, names)| *names).copied().collect();
        commands.sort();
        grouped.sort();
        assert_eq!(grouped, commands);
        for (command, usual) in USUAL_FLAGS {
            let known: Vec<_> = flags_of(&testgame, command).filter_map(Arg::get_long).collect();
            assert!(usual.iter().all(|flag| known.contains(flag)), "{command}: {known:?}");
        }
    }
}
