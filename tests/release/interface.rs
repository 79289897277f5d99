//! Everything in the lists of `tests/data/interface` is still there. More may be added.

#[cfg(all(target_os = "linux", not(feature = "portable")))]
use serde_json::Value;

use crate::common::{Scene, assert_has, wait_until};
#[cfg(all(target_os = "linux", not(feature = "portable")))]
use crate::fixtures::documents;
use crate::fixtures::{assert_keeps, folders, in_project, read, scene_with};
use crate::http::{Events, request};

/// A list's lines, without its comments.
fn listed(list: &str) -> Vec<String> {
    let text = read(&in_project(&format!("tests/data/interface/{list}.txt")));
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let lines: Vec<_> = lines.map(String::from).collect();
    assert!(!lines.is_empty(), "{list}");
    lines
}

/// Each `$ COMMAND` of a list, with the lines under it.
fn sections(list: &str) -> Vec<(String, Vec<String>)> {
    let lines = listed(list);
    let section = |lines: &[String]| {
        assert!(lines.len() > 1, "nothing is listed under {}", lines[0]);
        (lines[0].strip_prefix("$ ").unwrap().to_owned(), lines[1..].to_vec())
    };
    lines.chunk_by(|_, next| !next.starts_with("$ ")).map(section).collect()
}

/// What a line of shell prints, whatever its exit code.
fn script(scene: &Scene, line: &str) -> String {
    scene.shell(&format!("set +e; testgame() {{ \"$TESTGAME\" \"$@\"; }}; {line}; exit 0"))
}

/// Flags and their values are read in order, so a wrong one is refused before `--help` is seen.
fn is_understood(scene: &Scene, line: &str) -> bool {
    let ran = scene.run(&format!("{line} --help"));
    // An unknown command is taken for a player, and gets the help of `play`.
    let command = line.split(' ').next().unwrap();
    let is_its_help =
        command.starts_with('-') || ran.stdout.contains(&format!("Usage: testgame {command}"));
    ran.code == Some(0) && is_its_help
}

#[test]
fn every_command_flag_and_value_is_still_understood() {
    let (scene, mut lost) = (Scene::new(), listed("commands"));
    lost.retain(|line| !is_understood(&scene, line));
    assert!(lost.is_empty(), "{lost:#?}");
}

#[test]
fn asking_for_help_does_not_hide_what_is_not_understood() {
    let scene = Scene::new();
    for line in ["juggle", "schema juggler", "show --juggle", "show -Z", "export --format juggle"] {
        assert!(!is_understood(&scene, line), "{line}");
    }
}

#[test]
fn commands_end_with_the_same_exit_codes() {
    let scene = scene_with(&folders());
    for line in listed("exit-codes") {
        let (code, command) = line.split_once(' ').unwrap();
        // This team's bot reads a variable, which the changelog's upgrade step gives it.
        let command = command.replace("check teams/beta", "check teams/beta --pass-env TESTGAME");
        // Another step lets workers of this version into a folder that an earlier one planned.
        let command = command.replace(
            "work swiss-1-half",
            "tournament --out swiss-1-half --plan-only; testgame work swiss-1-half",
        );
        let said = script(&scene, &format!("{command} 2>&1 >/dev/null; echo $?"));
        assert_eq!(said.lines().last(), Some(code), "{command}\n{said}");
    }
}

/// The values at a path such as `.players[].name`, where `[]` is any member of an array or object.
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn found_at<'a>(value: &'a Value, path: &str) -> Vec<&'a Value> {
    let (inner, rest): (Vec<_>, _) = if let Some(rest) = path.strip_prefix("[]") {
        let items = value.as_array().into_iter().flatten();
        (items.chain(value.as_object().into_iter().flat_map(|map| map.values())).collect(), rest)
    } else if let Some(path) = path.strip_prefix('.') {
        let (key, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        (value.get(key).into_iter().collect(), rest)
    } else {
        return vec![value];
    };
    inner.into_iter().flat_map(|value| found_at(value, rest)).collect()
}

/// As jq names it.
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn every_json_field_is_still_there_with_its_type() {
    let scene = scene_with(&folders());
    for (command, mut lost) in sections("json") {
        let printed = Value::from(documents(&script(&scene, &command)));
        lost.retain(|field| {
            let mut words = field.split(' ');
            let found = found_at(&printed, &format!("[]{}", words.next().unwrap()));
            found.is_empty() || words.any(|kind| found.iter().all(|value| type_of(value) != kind))
        });
        assert!(lost.is_empty(), "{command}: {lost:#?}");
    }
}

#[test]
fn every_csv_column_is_still_in_its_place() {
    let scene = scene_with(&folders());
    for (command, columns) in sections("csv") {
        let csv = script(&scene, &command);
        let (headings, _) = csv.split_once("\r\n").expect("lines end in CR LF");
        let first: Vec<_> = headings.split(',').take(columns.len()).collect();
        assert_eq!(first, columns, "{command}");
    }
}

/// Serves the folder `class`, and hands over the address.
fn while_serving(visit: impl FnOnce(&Scene, &str)) {
    let scene = scene_with(&["class"]);
    let mut server = scene.start("serve class --listen 127.0.0.1:0");
    let mut address = None;
    wait_until("it printed a link", || {
        let said = server.stderr();
        let link = said.split_once("http://").and_then(|(_, rest)| rest.split_once(['/', '\n']));
        address = link.map(|(address, _)| address.to_owned());
        address.is_some() || server.has_ended()
    });
    visit(&scene, &address.unwrap_or_else(|| panic!("{}", server.stderr())));
}

#[test]
fn every_web_route_still_answers() {
    while_serving(|_, address| {
        for line in listed("routes") {
            let words: Vec<_> = line.split(' ').collect();
            let [method, path, status, media_type] = words[..] else { panic!("{line}") };
            let answer = request(address, method, path, &[], "");
            assert_eq!(answer.status.to_string(), status, "{line}: {}", answer.body);
            assert_has(&answer.head, &[&format!("content-type: {media_type}")]);
        }
    });
}

#[test]
fn the_routes_for_scripts_give_standings_records_and_events() {
    while_serving(|scene, address| {
        let get = |path: &str| request(address, "GET", path, &[], "").json();
        // Build problems and host names are not published.
        let mut standings = scene.standings("class");
        for row in standings["standings"].as_array_mut().unwrap() {
            row.as_object_mut().unwrap().remove("problem");
        }
        assert_keeps(&get("/api/standings"), &standings, "the standings");
        let mut games = scene.games("class").into_iter();
        let mut game = games.find(|game| game["result"]["kind"] == "finished").unwrap();
        game.as_object_mut().unwrap().remove("host");
        let served = get(&format!("/api/games/{}", game["id"].as_str().unwrap()));
        assert_keeps(&served, &game, "a record");
        for kind in ["progress", "boards"] {
            assert!(Events::open(address).until(kind, |_| true).is_object(), "{kind}");
        }
    });
}
