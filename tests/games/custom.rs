//! A custom game with rules in shell: who is blamed for what, and what is kept.

use serde_json::Value;

#[cfg(all(target_os = "linux", not(feature = "portable")))]
use crate::MACHINES;
use crate::common::{Background, Scene, assert_has, moves, row};
use crate::{assert_finished, assert_forfeit};

const MANIFEST: &str = "name = \"takeaway\"\nrun = \"sh rules.sh\"\n[rules]\nstones = 13\n";
const FIELD: &str = "one two=one SimplePlayer --game ./game";

/// A scene with the bot `one`, and with the game in `game/`. The arguments add to its manifest.
fn takeaway(first_lines: &str, bots_table: &str) -> Scene {
    let scene = Scene::new();
    scene.write("game/game.toml", format!("{first_lines}\n{MANIFEST}[bots]\n{bots_table}"));
    scene.write("game/rules.sh", include_str!("../bots/takeaway.sh"));
    scene.script("one", "while read -r stones; do echo 1; done");
    scene
}

fn play(scene: &Scene, bot: &str, flags: &str) -> Value {
    scene.script("bot", bot);
    scene.json(&format!("play bot one --game ./game --json {flags}"))
}

#[test]
fn a_bots_garbage_reaches_the_rules_as_data_and_loses() {
    let scene = takeaway("", "");
    assert_eq!(
        moves(&play(&scene, "while read -r n; do echo 1; done", "--rule stones=3")),
        ["1"; 3]
    );
    for garbage in ["4", r#"\042},{\042move\042:\0421"#, r"\377\033[2J", "$(touch pwned)"] {
        let game = play(&scene, &format!("read -r n; printf '{garbage}\\n'; sleep 9"), "");
        assert_forfeit(&game, 0, "illegal_move", &["at move 1", "take 1 to 3"]);
    }
    assert_eq!(scene.shell("find . -name pwned"), "");
}

#[test]
fn a_forfeit_is_worth_no_more_in_a_tie_break_than_a_loss() {
    let scene = takeaway("", "");
    scene.script("crash", "exit 3");
    scene.run("tournament one crash --game ./game --out r").succeeded();
    assert_eq!(row(&scene.standings("r"), "crash")["score_diff"], -2);
}

#[test]
fn rules_that_crash_hang_or_talk_nonsense_void_the_game_and_blame_nobody() {
    for (quirk, saying) in [
        (
            "echo Traceback: oops >&2; exit 3",
            &["the rules exited with status 3", "| Traceback: oops"][..],
        ),
        ("sleep 99", &["no answer within 1s"]),
        ("echo hello; read -r more", &["sent \"hello\", which is no answer"]),
        (
            "echo '{\"moves\":[{\"move\":\"1\"}]}'; read -r more",
            &["either ask a seat or end the game"],
        ),
        ("seat=-1", &["a seat 2", "two entrants"]),
        ("echo '{\"illegal\":[{\"seat\":1}]}'; read -r more", &["a reply that no bot gave"]),
        ("stones=999", &["within 20 moves"]),
    ] {
        let scene = takeaway("rules-limit = \"1s\"\nmost-moves = 20", "");
        scene.write("game/quirk", quirk);
        scene
            .run("tournament one two=one --game ./game --games-per-pair 1 --out r")
            .ended_with(1, saying);
        assert!(scene.games("r").is_empty());
        let checked = scene.run("check --game ./game");
        assert_eq!(checked.code, Some(1));
        assert_has(&checked.stdout, &["BROKEN", "the rules"]);
    }
}

#[test]
fn check_finds_rules_that_do_not_repeat_from_a_seed() {
    let scene = takeaway("", "");
    assert_has(&scene.run("check --game ./game").succeeded(), &["takeaway: ok", "random games"]);
    scene.write("game/quirk", "stones=$((stones + $(od -An -N1 -tu1 /dev/urandom) % 9))");
    assert_has(
        &scene.run("check --game ./game").stdout,
        &["the same seed and moves gave another game"],
    );
}

#[test]
fn the_time_that_the_rules_take_is_nobodys() {
    let scene = takeaway("clock = \"500ms\"", "");
    scene.write("game/quirk", "sleep 0.6");
    scene.run("tournament one two=one --game ./game --games-per-pair 2 --out r").succeeded();
    scene.games("r").iter().for_each(assert_finished);
}

#[test]
fn the_rules_are_started_once_for_a_slot_and_not_for_each_game() {
    let scene = takeaway("", "");
    scene
        .run("tournament one two=one --game ./game --games-per-pair 20 --out r --plan-only")
        .succeeded();
    let mut command = scene.command("work r --jobs 1");
    Background::start(command.env("STARTS", scene.path("starts"))).wait().succeeded();
    assert_eq!(scene.games("r").len(), 20);
    // The rules start once as a check of the host, once for each entrant's trial, and once to play.
    assert!(scene.read("starts").lines().count() <= 4);
}

#[test]
fn results_keep_the_game_are_read_without_running_it_and_refuse_a_changed_one() {
    let scene = takeaway("", "");
    scene.run(&format!("tournament {FIELD} --out r --plan-only")).succeeded();
    scene.run("work r --shard 0/2").succeeded();
    scene.write("game/bots/new/bot.sh", "");
    scene.run(&format!("tournament {FIELD} --out r --plan-only")).succeeded();
    scene.write("game/quirk", "");
    scene
        .run(&format!("tournament {FIELD} --out r"))
        .refused(&["copy in \"quirk\"", "another --out"]);
    scene
        .run("tournament --out r --plan-only")
        .ended_with(0, &["without the changes to \"quirk\""]);
    scene.shell("rm -r game; mv r moved");
    scene.run("tournament --out moved").succeeded();

    let hash = scene.standings("moved")["settings"]["course"]["hash"].as_str().unwrap().to_owned();
    scene.write(
        &format!("moved/games/{hash}/rules.sh"),
        format!("touch {}", scene.path("ran").display()),
    );
    let shown = scene.run(&format!("show moved {}", scene.games("moved")[0]["id"])).succeeded();
    assert_has(&shown, &["0 stones"]);
    for line in [
        "standings moved",
        "export moved --format html",
        "grade moved --benchmark SimplePlayer=1",
        "bundle moved --out back",
    ] {
        scene.run(line).succeeded();
    }
    scene.run("tournament BetterName=SimplePlayer --out moved").refused(&["has changed"]);
    assert!(!scene.path("ran").exists());
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_bot_reads_the_shared_folder_and_not_the_rules() {
    let scene = takeaway("", "");
    scene.write("game/shared/answer", "1\n");
    let rules = scene.path("game/rules.sh");
    scene.script("spy", &format!("cat '{}' \"$PYTHONPATH\"/../rules.sh 2>&1 | grep -q stones && exit 9\nwhile read -r n; do cat \"${{PYTHONPATH%%:*}}/answer\"; done", rules.display()));
    for (at, machine) in MACHINES.iter().enumerate() {
        scene
            .run_without(machine, &format!("tournament spy one --game ./game --out r{at}"))
            .succeeded();
        scene.games(&format!("r{at}")).iter().for_each(assert_finished);
    }
}

#[test]
fn warnings_excuse_a_slow_wrong_or_dead_bot_until_they_run_out() {
    let scene = takeaway("warnings = 2\nmove-limit = \"1s\"", "");
    for (deed, reason) in
        [("sleep 9", "timeout"), ("echo 7; continue", "illegal_move"), ("exit 3", "crash")]
    {
        let bot = |stones| {
            format!("while read -r n; do if [ $n -ge {stones} ]; then {deed}; fi; echo 1; done")
        };
        let forgiven = play(&scene, &bot(11), "");
        assert_finished(&forgiven);
        let warnings = forgiven["players"][0]["warnings"].as_array().unwrap();
        assert_eq!(
            (warnings.len(), &warnings[1]["reason"], moves(&forgiven).len()),
            (2, &reason.into(), 13)
        );
        assert_forfeit(
            &play(&scene, &bot(9), ""),
            0,
            reason,
            &["at move 5", "It had had 2 warnings"],
        );
    }
}

#[test]
fn a_process_for_each_move_keeps_its_files_and_pays_for_its_processor_time() {
    let scene = takeaway(
        "charge = \"cpu\"\nmove-limit = \"500ms\"",
        "transport = \"files\"\ninput = \"in.txt\"\noutput = \"out.txt\"",
    );
    scene.script("one", "echo 1 > out.txt");
    scene.write("out.txt", "3");
    for flags in ["", "--isolate"] {
        let counter = play(
            &scene,
            "sleep 0.6; echo >> kept; wc -l < kept > out.txt; echo chatter",
            &format!("--rule stones=9 {flags}"),
        );
        assert_eq!(moves(&counter), ["1", "1", "2", "1", "3", "1"]);
    }
    assert_eq!((scene.read("out.txt").as_str(), scene.path("kept").exists()), ("3", false));
    assert_forfeit(&play(&scene, "true", ""), 0, "crash", &["without writing out.txt"]);
    assert_forfeit(&play(&scene, "kill -SEGV $$", ""), 0, "crash", &["SIGSEGV"]);
    assert_forfeit(&play(&scene, "while :; do :; done", ""), 0, "timeout", &["500ms"]);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn the_autograder_and_the_ladder_take_a_courses_game() {
    let scene = takeaway("", "");
    scene.script("class/perfect/bot", "while read -r n; do echo $((n % 4 ? n % 4 : 1)); done");
    scene.script("class/wrong/bot", "while read -r n; do echo 9; done");
    scene.write("r.toml", "game = \"./game\"\n[[objective]]\nname = \"Wins\"\npoints = 3\nopponent = \"SimplePlayer\"\ngames = 4\nscore = 0.5");
    assert_has(
        &scene.run("autograde class --rubric r.toml --format csv").succeeded(),
        &["perfect,3,0,3,", "wrong,0,0,0,"],
    );
    assert_has(&scene.run("gradescope --rubric r.toml").succeeded(), &["the rubric, game."]);
    scene.run("ladder class SimplePlayer --game ./game --out l").succeeded();
    scene.shell("cp one class/wrong/bot");
    scene.run("ladder --out l").ended_with(0, &["Round 2", "4 still to play"]);
}

#[test]
fn a_mistake_in_a_game_is_refused_with_its_line_and_the_way_out() {
    for (first_lines, bots_table, saying) in [
        ("seats = [\"a\", \"b\", \"c\"]", "", &["game.toml line 1", "3 seats", "two entrants"][..]),
        ("players = 4", "", &["game.toml line 1", "two entrants"]),
        ("clok = \"1s\"", "", &["game.toml line 1", "did you mean \"clock\""]),
        ("move-limit = 10", "", &["game.toml line 1", "with its unit"]),
        ("", "transport = \"udp\"", &["game.toml line 7", "pipes, tcp"]),
        ("", "transport = \"tcp\"", &["game.toml line 6", "needs the key port"]),
        ("", "arguments = [\"{sead}\"]", &["game.toml line 7", "would not be filled in"]),
        ("", "arguments = [\"{port}\"]", &["game.toml line 7", "would not be filled in"]),
        ("", "port = 9000", &["game.toml line 7", "does not go with"]),
    ] {
        takeaway(first_lines, bots_table).run("play one one --game ./game").refused(saying);
    }
    let scene = takeaway("", "");
    scene.run("play one one --game game").refused(&["\"./game\""]);
    scene.run("play one one --game ./game --rule stone=1").refused(&["did you mean \"stones\""]);
    scene.run("play one MctsPlayer --game ./game").refused(&["cannot copy a position"]);
    scene.run("play one BetterPlayer --game ./game").refused(&["for a course's own game"]);
    scene.write("game/game.toml", format!("{MANIFEST}hidden = true"));
    scene.run("check --game ./game").refused(&["game.toml line 5", "move it above"]);
    scene.write("game/game.toml", MANIFEST.replace("sh rules", ".venv/bin/sh rules"));
    scene.run("check --game ./game").refused(&["game.toml line 2", "absolute path"]);
}

#[test]
fn a_reply_gives_the_same_result_over_pipes_and_over_tcp() {
    let tcp = "transport = \"tcp\"\nport = 9000\narguments = [\"{port}\"]";
    // The bot takes the only stone and exits. `None` means that it wins.
    for (reply, reason) in [
        (r"printf ' \n1\n'", None),
        (r"printf '\r\n\t\n1 \r\n'", None),
        ("printf 1", None),
        (r"printf '\r1\n'", Some("illegal_move")),
        (r"printf ' \n '", Some("crash")),
        (r"printf '1%66000s\n' ''", Some("bad_reply")),
    ] {
        let [piped, connected] = ["", tcp].map(|transport| {
            let scene = takeaway("", transport);
            let connect = r#"[ -z "$1" ] || exec <>/dev/tcp/127.0.0.1/$1 >&0"#;
            scene.write("bot", format!("{connect}\nread -r stones; {reply}"));
            let players = "'cmd:bash bot' SimplePlayer";
            scene.json(&format!("play {players} --game ./game --rule stones=1 --isolate --json"))
        });
        for game in [&piped, &connected] {
            assert_eq!(game["result"]["reason"].as_str(), reason, "{reply}: {game:#}");
        }
        assert_eq!(piped["result"]["winner"], connected["result"]["winner"], "{reply}");
    }
}
