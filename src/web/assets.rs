//! The HTML, CSS and JavaScript of the pages, which are compiled into the executable.

pub const PAGE: &str = include_str!("assets/index.html");

const STYLES: &[&str] = &[
    include_str!("assets/base.css"),
    include_str!("assets/board.css"),
    include_str!("assets/standings.css"),
    include_str!("assets/crosstable.css"),
    include_str!("assets/bracket.css"),
    include_str!("assets/team.css"),
    include_str!("assets/home.css"),
    include_str!("assets/projector.css"),
    include_str!("assets/game.css"),
];

/// Each module comes after the modules that it imports.
const MODULES: &[&str] = &[
    include_str!("assets/dom.js"),
    include_str!("assets/words.js"),
    include_str!("assets/source.js"),
    include_str!("assets/connection.js"),
    include_str!("assets/key.js"),
    include_str!("assets/place.js"),
    include_str!("assets/names.js"),
    include_str!("assets/theme.js"),
    include_str!("assets/masthead.js"),
    include_str!("assets/colours.js"),
    include_str!("assets/grid.js"),
    include_str!("assets/backdrop.js"),
    include_str!("assets/board.js"),
    include_str!("assets/cards.js"),
    include_str!("assets/estimates.js"),
    include_str!("assets/notes.js"),
    include_str!("assets/ladder.js"),
    include_str!("assets/standings.js"),
    include_str!("assets/groups.js"),
    include_str!("assets/bracket.js"),
    include_str!("assets/home.js"),
    include_str!("assets/projector.js"),
    include_str!("assets/crosstable.js"),
    include_str!("assets/game_list.js"),
    include_str!("assets/team.js"),
    include_str!("assets/charts.js"),
    include_str!("assets/review.js"),
    include_str!("assets/controls.js"),
    include_str!("assets/players.js"),
    include_str!("assets/story.js"),
    include_str!("assets/focus.js"),
    include_str!("assets/hand.js"),
    include_str!("assets/mover.js"),
    include_str!("assets/game.js"),
    include_str!("assets/main.js"),
];

/// The name, media type and text of each file beside the page.
pub fn files() -> [(&'static str, &'static str, String); 3] {
    [
        ("app.css", "text/css; charset=utf-8", STYLES.concat()),
        ("app.js", "text/javascript; charset=utf-8", script()),
        ("icon.svg", "image/svg+xml", include_str!("assets/icon.svg").into()),
    ]
}

/// Joins the modules into one script, since browsers do not load modules from `file:` URLs. Each
/// import must be one line, and no two modules may share a top-level name.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let lines = lines.filter(|line| !line.starts_with("import "));
    let joined: String = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    // In a block, a name that is declared twice is an error.
    format!("\"use strict\";\n{{\n{joined}}}\n")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    /// The linters see one module at a time, and a clash leaves every page blank.
    #[test]
    fn no_two_modules_share_a_top_level_name() {
        let script = super::script();
        let keywords = ["const ", "let ", "class ", "function ", "async function "];
        let declared = script
            .lines()
            .filter_map(|line| keywords.iter().find_map(|keyword| line.strip_prefix(keyword)))
            .filter_map(|rest| rest.split(['=', '(', '{']).next())
            .flat_map(|names| names.split([' ', ',', '[', ']']))
            .filter(|name| !name.is_empty());
        let mut seen = HashSet::new();
        for name in declared {
            assert!(seen.insert(name), "{name} is declared twice");
        }
        assert!(seen.contains("GameView") && seen.contains("SLIP_PIXELS"));
    }
}
