//! The staff are told of teams that play like others, and can export the sources that played.

use crate::common::{Scene, assert_has};

#[test]
fn teams_that_play_alike_are_named_and_keep_their_grades() {
    let scene = Scene::new();
    scene.rogue("class/ann/player", &[]);
    scene.shell("cp -r class/ann class/bob; echo '# our own work' >> class/bob/player");
    // Under another command line it is not seen to be a built-in, and only its moves tell.
    scene.script("class/cy/player", "exec testgame -v bot BetterPlayer $1 2>/dev/null");
    scene.script("class/di/player", "exec testgame bot MctsPlayer:playouts=5 $1");
    scene.run("tournament class OogeePlayer --out r").succeeded();
    let grades = scene.json("grade r --format json");
    let concerns = grades["needs_a_person"].as_array().unwrap().iter();
    let found: Vec<_> =
        concerns.map(|one| format!("{} {}", one["teams"], one["why"]).replace('"', "")).collect();
    assert_eq!(
        found,
        [
            "[di] the bot runs testgame's own built-in MctsPlayer:playouts=5",
            "[cy] every move is one that the built-in BetterPlayer would make",
            "[ann,bob] these play move for move alike",
        ]
    );
    assert!(grades["grades"].as_array().unwrap().iter().all(|grade| grade["grade"].is_number()));
}

#[test]
fn the_sources_that_played_are_exported_without_the_staffs_files() {
    let scene = Scene::new();
    for team in ["ann", "b ob"] {
        scene.rogue(&format!("class/{team}/player"), &[]);
        scene.write(&format!("class/{team}/src/board.c"), format!("// {team}"));
        scene.write(&format!("class/{team}/book.bin"), [0, 1, 2]);
    }
    scene.write("class/empty/data.bin", [0]);
    scene.write("staff/common.h", "// the staff's");
    scene.run("tournament class SimplePlayer --overlay staff --plan-only --out r").succeeded();
    scene.write("class/ann/src/board.c", "// edited since");
    let ran = scene.run("export r --format sources --out s");
    ran.ended_with(0, &["no source file of \"empty\""]);
    assert_eq!(
        scene.shell("find s -type f | LC_ALL=C sort"),
        "s/ann/player\ns/ann/src/board.c\ns/b_ob/player\ns/b_ob/src/board.c\n"
    );
    assert_has(&scene.read("s/ann/src/board.c"), &["// ann"]);
    scene.run("export r --format sources --out s").refused(&["holds other files"]);
}

#[test]
fn an_export_of_sources_that_ran_out_of_space_can_be_run_again() {
    let scene = Scene::new();
    for team in ["ann", "bob"] {
        scene.rogue(&format!("class/{team}/player"), &[]);
    }
    let large = "// a line\n".repeat(20_000);
    scene.write("class/bob/large.h", &large);
    scene.run("tournament class --plan-only --out r").succeeded();
    // A write past the limit on a file's size kills the process, or fails if the signal is ignored.
    for (out, signal) in [("killed", ""), ("failed", "trap '' XFSZ;")] {
        let export = format!("export r --format sources --out {out}");
        scene.shell(&format!("! ({signal} ulimit -c 0; ulimit -f 48; $TESTGAME {export}) 2>&1"));
        assert!(scene.path(&format!("{out}/ann/player")).exists());

        // Nothing is cleared from a folder that a person has added to.
        scene.write(&format!("{out}/notes.txt"), "a person's own");
        scene.run(&export).refused(&["holds other files"]);
        scene.shell(&format!("test -f {out}/ann/player; rm {out}/notes.txt"));

        scene.run(&export).succeeded();
        assert_eq!(
            scene.shell(&format!("cd {out}; find . -type f | LC_ALL=C sort")),
            "./ann/player\n./bob/large.h\n./bob/player\n"
        );
        assert_eq!(scene.read(&format!("{out}/bob/large.h")), large);
        scene.run(&export).refused(&["holds other files"]);
    }
}
