//! `export --format html`, as files.

use crate::common::{Scene, assert_has};
use crate::{MARKUP, awkward_tournament, small_tournament};

#[test]
fn a_site_holds_no_logs_paths_or_markup_even_over_one_that_had_logs() {
    let scene = Scene::new();
    awkward_tournament(&scene);
    let contents = || scene.shell("find r/site -type f | xargs cat");
    let home = scene.path("").display().to_string();
    scene.run("export r --format html --publish-logs").succeeded();
    assert_has(&contents(), &["secret", &home]);

    let printed = scene.run("export r --format html --title 'Fall <b>final'").succeeded();
    assert_eq!(printed, "r/site/index.html\n");
    let contents = contents();
    for private in ["secret", &home, &MARKUP[..14], "<b>final"] {
        assert!(!contents.contains(private), "{private} is in the site");
    }
    assert_has(
        &scene.read("r/site/index.html"),
        &["<td>SimplePlayer</td><td>4</td>", "Fall &lt;b"],
    );
}

#[test]
fn a_site_is_not_written_over_other_files_or_in_part() {
    let scene = Scene::new();
    small_tournament(&scene);
    scene.write("www/index.html", "the course's own page");
    scene.run("export r --format html --out www").refused(&["www holds other files"]);
    assert_eq!(scene.read("www/index.html"), "the course's own page");
    scene.run("export r --format html --team SimplePlayer").refused(&["leave out --team"]);
    scene.run("export r --out www").refused(&["--format html"]);
}

#[test]
fn an_edited_file_of_a_site_is_kept_and_the_rest_is_renewed() {
    let scene = Scene::new();
    small_tournament(&scene);
    scene.run("export r --format html --out www").succeeded();
    scene.write("www/index.html", "edited");
    for _ in 0..2 {
        scene
            .run("export r --format html --out www --title New")
            .ended_with(0, &["index.html was edited"]);
    }
    assert_eq!(scene.read("www/index.html"), "edited");
    assert_has(&scene.read("www/testgame-data/about.js"), &["New"]);

    // Release 0.1.0 kept no checksums, so an edit cannot be ruled out.
    scene.shell("rm www/testgame-data/written.json");
    scene.run("export r --format html --out www").ended_with(0, &["index.html was edited"]);
    assert_eq!(scene.read("www/index.html"), "edited");
    scene.shell("rm www/index.html");
    scene.run("export r --format html --out www").succeeded();
    assert_has(&scene.read("www/index.html"), &["SimplePlayer"]);
}

/// The name and checksum of each file in `www`, apart from a draft's.
fn published(scene: &Scene) -> String {
    scene.shell("find www/ -name .testgame-draft -prune -o -type f -exec cksum {} + | sort")
}

#[test]
fn an_export_that_fails_or_is_killed_leaves_the_site_as_it_was_and_the_next_goes_on() {
    // A write past the limit on a file's size kills the process, or fails if the signal is ignored.
    for signal in ["", "trap '' XFSZ;"] {
        let scene = Scene::new();
        small_tournament(&scene);
        scene.shell("mkdir real; ln -s real www");
        let export = "export r --format html --out www";
        // The first limit stops a replay. The second lets the documents through, and stops app.js.
        let fail = |blocks: u32| {
            let limits = format!("{signal} ulimit -c 0; ulimit -f {blocks}");
            scene.shell(&format!("! ({limits}; $TESTGAME {export} --title Lost) 2>&1"));
        };
        for blocks in [2, 48] {
            fail(blocks);
            assert_eq!(published(&scene), "");
        }
        scene.run(export).succeeded();
        scene.write("www/notes.txt", "a person's own");
        scene.shell("rm www/app.js");
        let before = published(&scene);
        scene.run("tournament --out r late=SimplePlayer").succeeded();
        for blocks in [2, 48] {
            fail(blocks);
            assert_eq!(published(&scene), before);
        }

        scene.run(export).succeeded();
        assert_has(&scene.read("www/index.html"), &["<td>late</td>"]);
        assert_eq!(scene.shell("ls www/testgame-data/replays").lines().count(), 12);
        let listed = scene.shell("test -L www && ls -A real/");
        assert_eq!(listed, "app.css\napp.js\nicon.svg\nindex.html\nnotes.txt\ntestgame-data\n");
    }
}

#[test]
fn an_export_goes_on_after_one_that_was_killed_between_two_renames() {
    let scene = Scene::new();
    small_tournament(&scene);
    let export = |title| scene.run(&format!("export r --format html --out www --title {title}"));
    export("First").succeeded();
    let first_page = scene.read("www/index.html");
    export("Second").succeeded();
    // The documents were switched, and the front page was not.
    scene.write("www/index.html", first_page);
    export("Third").succeeded();
    assert_has(&scene.read("www/index.html"), &["Third"]);

    // The old documents were set aside, and the new ones were not moved in.
    scene.shell("mkdir www/.testgame-draft; mv www/testgame-data www/.testgame-draft/set-aside");
    export("Fourth").succeeded();
    assert_has(&scene.read("www/index.html"), &["Fourth"]);
}

#[test]
fn two_exports_do_not_write_one_site_at_once() {
    let scene = Scene::new();
    small_tournament(&scene);
    scene.write("www/.testgame-draft/part", "the other export's");
    let site = std::fs::File::open(scene.path("www")).unwrap();
    site.lock().unwrap();
    scene.run("export r --format html --out www").refused(&["another export is writing"]);
    assert!(scene.path("www/.testgame-draft/part").exists());
}
