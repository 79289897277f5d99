//! Today's decisions, made in the release's results folders.

use serde_json::Value;

use crate::fixtures::scene_with;

#[test]
fn a_teams_rerun_by_the_release_cannot_be_undone() {
    let scene = scene_with(&["rerun"]);
    scene.run("tournament --out rerun --undo-rerun hasty").refused(&["no record of the build"]);
}

#[test]
fn rerunning_a_game_mends_a_forfeit_that_the_release_stored() {
    let name = "swiss-withdrawal-undone";
    let scene = scene_with(&[name]);
    let is_forfeit = |game: &Value| game["result"]["kind"] == "forfeit";
    let id = &scene.games(name).into_iter().find(is_forfeit).unwrap()["id"];
    scene
        .run(&format!("tournament --out {name} --rerun-game {id} --reason back --pair-again"))
        .succeeded();
    assert!(scene.games(name).iter().any(|game| game["id"] == *id && !is_forfeit(game)));
}

#[test]
fn reading_a_folder_leaves_the_releases_standings_as_they_are() {
    for name in crate::fixtures::folders() {
        let (scene, file) = (scene_with(&[&name]), format!("{name}/standings.json"));
        let before = scene.read(&file);
        scene.run(&format!("standings {name}")).succeeded();
        assert_eq!(scene.read(&file), before, "{name}");
    }
}
