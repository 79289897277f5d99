//! Bad usage and input get exit 2 and the way out, before any game, and nothing is overwritten.

use crate::common::Scene;

#[test]
fn each_mistake_is_refused_with_its_way_out() {
    let scene = Scene::new();
    scene.rogue("player", &[]);
    scene.rogue("bot", &[]);
    scene.write("plain", "#!/bin/sh\n");
    scene.write("notes/thesis.txt", "years of work");
    scene.write("openings.txt", "f5 d6\n\nf5 a1\n");
    for (line, saying) in [
        (
            "plyer SimplePlayer",
            &["no player \"plyer\" in this folder; did you mean \"player\"?"][..],
        ),
        ("player BeterPlayer", &["did you mean \"BetterPlayer\"?"]),
        ("player SearchPlayer:dept=3", &["did you mean \"depth\"?"]),
        ("plain player", &["\"plain\" is not executable", "chmod +x"]),
        ("'python3 bot.py' player", &["cmd:python3 bot.py"]),
        ("cmd:no-such-program player", &["no program \"no-such-program\" on the PATH"]),
        ("player player 5x", &["\"5x\" is not a duration", "16m"]),
        ("player player --memory 768", &["with the unit"]),
        ("player player --game otello", &["did you mean \"othello\"?"]),
        ("player player --rule stones=3", &["othello has no rule \"stones\""]),
        ("player player --opening 'f5 a1'", &["move 2, a1, is not legal; White can play"]),
        ("tournamnet player player", &["tournament"]),
        ("tournament player SimplePlayer", &["add --out DIR"]),
        ("tournament player --out r", &["needs two"]),
        ("tournament --out r", &["name the entrants"]),
        ("tournament player Human --out r", &["testgame play"]),
        ("tournament a=player a=SimplePlayer --out r", &["two entrants are called \"a\""]),
        (
            "tournament player SimplePlayer --out notes",
            &["notes holds other files", "new or empty folder"],
        ),
        ("tournament player SimplePlayer --out plain", &["cannot use plain as a folder"]),
        ("tournament player SimplePlayer --out r --jobs 0", &["from 1 to"]),
        ("tournament player SimplePlayer --out r --rounds 3", &["add --schedule swiss"]),
        ("tournament player SimplePlayer --out r --schedule swiss --rounds 3", &["lower --rounds"]),
        ("tournament player SimplePlayer --out r --schedule groups", &["change --groups"]),
        ("tournament player SimplePlayer BetterPlayer --out r --sprt", &["a match of two"]),
        (
            "tournament player SimplePlayer --out r --openings openings.txt",
            &["openings.txt line 3: move 2, a1"],
        ),
        (
            "tournament player SimplePlayer --out r --deadline tomorrow",
            &["write it like 2026-03-09"],
        ),
        ("tournament player SimplePlayer --out r --cores-per-game 9999", &["lower it"]),
        ("standings notes", &["notes holds no tournament"]),
        ("work notes --shard 2/2", &["I from 0 to N-1"]),
        ("bot SimplePlayer 5000", &["write ./bot to play"]),
        ("init plain", &["exists already"]),
        ("starter cpp notes", &["holds other files"]),
    ] {
        scene.run(line).refused(saying);
    }
    assert_eq!(
        scene.shell("ls . notes; cat notes/*"),
        ".:\nbot\nnotes\nopenings.txt\nplain\nplayer\n\nnotes:\nthesis.txt\nyears of work"
    );
}

#[test]
fn a_folder_from_a_later_release_or_a_damaged_one_is_refused() {
    let scene = Scene::new();
    scene.run("tournament SimplePlayer BetterPlayer --out r").succeeded();
    scene.run("show r nothing").refused(&["`testgame show r` lists them"]);
    scene.run("tournament --out r --rerun simple").refused(&["no entrant \"simple\""]);
    let stored = scene.read("r/tournament.json");
    scene.write("r/tournament.json", stored.replace("\"format\": 3", "\"format\": 99"));
    scene.run("standings r").refused(&["format 99", "upgrade"]);
    scene.write("r/tournament.json", &stored[..stored.len() / 2]);
    scene.run("tournament --out r").refused(&["tournament.json is damaged", "line"]);
}

#[test]
fn inputs_past_their_limits_are_refused() {
    let scene = Scene::new();
    scene.write("huge.csv", "name,path\n".repeat(2_000_000));
    scene.run("check huge.csv").refused(&["limit of 16 MiB"]);
    scene
        .run("tournament SimplePlayer BetterPlayer --openings /dev/zero --out r")
        .refused(&["limit of 16 MiB"]);
    scene.write(
        "many.csv",
        format!(
            "name,path\n{}",
            (0..2001).map(|team| format!("t{team},SimplePlayer\n")).collect::<String>()
        ),
    );
    scene.run("check many.csv").refused(&["many.csv line 2002", "more than 2000 teams"]);
    scene.write("many.txt", "f5\n".repeat(100_001));
    scene
        .run("tournament SimplePlayer BetterPlayer --openings many.txt --out r")
        .refused(&["many.txt line 100001"]);
    scene
        .run(&format!("{}=SimplePlayer SimplePlayer", "n".repeat(201)))
        .refused(&["limit of 200 characters"]);
}
