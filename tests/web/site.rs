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

    // As the first release left a site.
    scene.shell("rm www/testgame-data/written.json");
    scene.run("export r --format html --out www").ended_with(0, &["index.html.old"]);
    assert_eq!(scene.read("www/index.html.old"), "edited");
    assert_has(&scene.read("www/index.html"), &["SimplePlayer"]);
}
