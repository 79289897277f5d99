//! The layout of a course's own board: how it is checked, and how a terminal draws it.

use serde_json::{Value, json};

use crate::common::{Ran, Scene};

/// Plays a game that is over at once, on a board with these rows and this layout.
fn show(rows: &[&str], layout: &Value) -> Ran {
    let scene = Scene::new();
    scene.write("g/game.toml", "name = \"g\"\nrun = \"sh rules.sh\"\n");
    let step = json!({"rows": rows, "layout": layout, "end": {"winner": null}});
    scene.write("g/step.json", format!("{step}\n"));
    let rules =
        r#"read hello; echo '{"protocol":1,"legal":true}'; while read new; do cat step.json; done"#;
    scene.write("g/rules.sh", rules);
    scene.run("play SimplePlayer SimplePlayer --game ./g -q")
}

#[track_caller]
fn assert_drawn(rows: &[&str], layout: &Value, lines: &[&str]) {
    let shown = show(rows, layout).succeeded();
    assert_eq!(
        shown.lines().take_while(|line| !line.starts_with("X first")).collect::<Vec<_>>(),
        lines
    );
}

#[test]
fn a_terminal_draws_each_shape_with_its_labels() {
    let squares = json!({"shape": "squares", "columns": ["one", "two"], "rows": ["9", "10"]});
    assert_drawn(&["x#", " K"], &squares, &["    one two", " 9  X   #", "10      K"]);

    let hexagons = |indent| json!({"shape": "hexagons", "indent": indent});
    let rows = ["x.", "...", ".o"];
    assert_drawn(&rows, &hexagons("slanted"), &[" X   .", "   .   .   .", "     .   O"]);
    assert_drawn(&rows, &hexagons("alternate"), &[" X   .", "   .   .   .", " .   O"]);
    assert_drawn(&rows, &hexagons("centred"), &["   X   .", " .   .   .", "   .   O"]);

    let triangle = json!({"shape": "points", "lines": [[[0, 0], [0, 1], [1, 1], [0, 0]]]});
    assert_drawn(&["x.", ".o"], &triangle, &[" X---.", "   \\ |", "     O"]);
}

#[test]
fn a_bad_layout_is_the_rules_error_and_gives_the_way_out() {
    for (layout, saying) in [
        (json!("squares"), "an object with a shape"),
        (json!({"shape": "round"}), "`squares`, `hexagons`, `points`"),
        (json!({"shape": "squares", "colors": []}), "unknown field `colors`"),
        (json!({"shape": "squares", "colours": ["red"]}), "give one for each seat"),
        (json!({"shape": "squares", "colours": ["red", "url(x)"]}), "#rrggbb, or one of black"),
        (json!({"shape": "squares", "colours": ["red", "#+12345"]}), "#rrggbb, or one of black"),
        (json!({"shape": "squares", "colours": ["red", "Red"]}), "both seats one colour"),
        (json!({"shape": "squares", "columns": ["a"]}), "1 label for 2 columns"),
        (json!({"shape": "squares", "rows": ["far too long"]}), "at most 8 characters"),
        (json!({"shape": "squares", "rows": ["\u{1b}[2J"]}), "no control codes"),
        (json!({"shape": "squares", "edges": [0, 1]}), "only hexagons"),
        (json!({"shape": "hexagons", "edges": [0, 2]}), "each 0 or 1"),
        (json!({"shape": "points"}), "have to give lines"),
        (json!({"shape": "points", "lines": [[[0, 0], [0, 2]]]}), "count both from 0"),
        (json!({"shape": "points", "lines": [vec![[0, 0]; 5001]]}), "at most 5000 cells"),
    ] {
        show(&[".."], &layout).ended_with(1, &["the rules ", saying]);
    }
}
