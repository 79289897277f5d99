//! Course platforms' downloads and rosters: everyone is entered, or is named as left out.

use crate::common::{Ran, Scene, assert_has};

const BOT: &str = "#!/bin/sh\n";

fn class(files: &[&str]) -> Scene {
    let scene = Scene::new();
    files.iter().for_each(|file| scene.script(&format!("class/{file}"), BOT));
    scene
}

fn plan(scene: &Scene, arguments: &str) -> Ran {
    scene.run(&format!("tournament {arguments} --plan-only --out r"))
}

/// Requires exactly these entrants, and an account that says all this.
#[track_caller]
fn assert_read(scene: &Scene, arguments: &str, teams: &[&str], saying: &[&str]) {
    plan(scene, arguments).ended_with(0, saying);
    let standings = scene.standings("r");
    let rows = standings["standings"].as_array().unwrap().iter();
    let mut names: Vec<_> = rows.map(|row| row["name"].as_str().unwrap()).collect();
    names.sort();
    assert_eq!(names, teams);
    scene.shell("rm -r r");
}

#[test]
fn canvas_gives_groups_links_and_repeated_uploads() {
    let scene = class(&[
        "ada_4101_90001_player-1",
        "ada_4101_90002_2026_notes.txt",
        "ada_4109_90009_player",
        "bo_LATE_4102_90003_player-0f8fad5b-d9cb-469f-a165-70867728950e",
        "bo_LATE_4102_90004_weights-1.txt",
        "bo_LATE_4102_90005_weights-2.txt",
        "team_7_4103_90006_player",
        "cy_4104_link.html",
    ]);
    scene.write("class/Makefile", "all:\n");
    let saying = [
        "a Canvas download",
        "ada-2: ada (ID 4109)",
        "team_7 (ID 4103)",
        "\"player-1\" is renamed to \"player\"",
        "950e\" is renamed to \"player\"",
        "left out \"cy_4104_link.html\"",
        "left out \"Makefile\"",
    ];
    assert_read(&scene, "class", &["ada", "ada-2", "bo", "cy", "team_7"], &saying);
    assert!(!plan(&scene, "class").stderr.contains("weights"));
    assert_has(&scene.shell("find r/entrants"), &["weights-1.txt", "weights-2.txt", "2026_notes"]);

    let scene = class(&["anon_aB3xZ_90001_player", "LATE_anon_12345_90002_player"]);
    assert_read(&scene, "class", &["anon_12345", "anon_aB3xZ"], &["Anonymous ID 12345"]);
}

#[test]
fn moodle_gives_students_or_groups_flat_or_in_folders() {
    let scene = class(&[
        "Ada Byron_41_assignsubmission_file/player",
        "Ada Byron_41_assignsubmission_onlinetext/onlinetext.html",
        "Bo Li_42_assignsubmission_file_player",
        "Bo Li_42_assignsubmission_file_book.txt",
    ]);
    let saying = ["Bo Li (Identifier Participant 42)", "onlinetext\": it is online text"];
    assert_read(&scene, "class", &["Ada Byron", "Bo Li"], &saying);

    let scene =
        class(&["Group A_7_assignsubmission_file/bot", "Default group_assignsubmission_file/bot"]);
    assert_read(&scene, "class", &["Default group", "Group A"], &["Group A: Group Group A\n"]);

    let scene = class(&["Owls_7_assignsubmission_file/bot", "Ants_8_assignsubmission_file/bot"]);
    scene.write("m.csv", "Group,Full name\nOwls,Ada\nOwls,Bo\nAnts,Cy\n");
    let saying = ["Owls: Ada (Group Owls); Bo (Group Owls)\n"];
    assert_read(&scene, "class --members m.csv", &["Ants", "Owls"], &saying);
}

#[test]
fn gradescope_gives_each_submitter_and_bad_metadata_is_refused() {
    let scene = class(&["submission_1/player", "submission_2/player"]);
    let metadata = "submission_1:\n  :submitters:\n  - :name: Ada\n    :sid: 007\n  - :name: Bo\n    :email: b@x.edu\n  :history:\n  - :submitters:\n    - :name: Old\n    :output: !binary |-\n      /w==\nsubmission_3:\n  :submitters:\n  - :name: Cy\n";
    scene.write("class/submission_metadata.yml", metadata);
    let saying = ["Ada (SID 007); Bo (Email b@x.edu)\n", "whose \"submission_2\""];
    assert_read(&scene, "class", &["Ada & Bo", "Cy", "submission_2"], &saying);
    // The results of every earlier attempt make this file far larger than any that a person types.
    let history = format!("    :output: {}\n  - :submitters: []\n", "x".repeat(1 << 20)).repeat(17);
    let long = metadata.replace("    :output: !binary", &format!("{history}    :output: !binary"));
    scene.write("class/submission_metadata.yml", long);
    assert_read(&scene, "class", &["Ada & Bo", "Cy", "submission_2"], &saying);
    scene.write("class/submission_metadata.yml", "submission_1:\n  :submitters: [\n");
    plan(&scene, "class").refused(&["submission_metadata.yml line"]);
}

#[test]
fn blackboard_gives_the_last_attempt() {
    let scene = class(&[
        "HW_1_a_b_attempt_2026-03-01-10-00-00_old",
        "HW_1_a_b_attempt_2026-03-02-10-00-00_player",
        "HW_1_s1234567_attempt_2026-03-02-11-00-00_player",
    ]);
    scene.write("class/HW_1_s1234567_attempt_2026-03-02-11-00-00.txt", "Name: Bo Li (s1234567)\n");
    let saying = ["Bo Li (Username s1234567)", "_old\": a later attempt"];
    assert_read(&scene, "class", &["Bo Li", "a_b"], &saying);
}

#[test]
fn nobody_vanishes_from_a_folder_of_teams() {
    let scene = class(&["a/player", "b/player", "java/player", "data/player", "d.py"]);
    scene.write("class/c.7z", b"7z\xbc\xaf\x27\x1c\0");
    scene.write("class/Makefile", "clean:\n");
    scene.write("class/docs/notes.txt", "");
    scene.shell("tar cf class/e.tar -C class a; ln -s e.tar class/f.tar; ln -s a class/g");
    let saying =
        ["\"c.7z\"", "\"d.py\"", "\"Makefile\"", "\"docs\"", "\"f.tar\": it is a link", "\"g\""];
    assert_read(&scene, "class", &["a", "b", "data", "e", "java"], &saying);
    scene.write("class/Makefile", "all: a b\n");
    scene.script("class/h/player", BOT);
    plan(&scene, "class").refused(&["--platform folders"]);
    let teams = ["a", "b", "d.py", "data", "e", "h", "java"];
    assert_read(&scene, "class --platform folders", &teams, &[]);
}

#[test]
fn a_mixed_download_is_refused_until_its_platform_is_named() {
    let scene = class(&["a_41_900_player", "b_42_901_player", "x/player", "y/player"]);
    plan(&scene, "class").refused(&["--platform"]);
    plan(&scene, "class --platform moodle").refused(&["nothing in it is named as in a Moodle"]);
    assert_read(&scene, "class --platform canvas", &["a", "b"], &["left out \"x\""]);
}

#[test]
fn one_bad_member_does_not_stop_a_class_archive() {
    let scene = class(&["a/player", "b/player", "c/player"]);
    scene.shell("cd class; ln -s ../a/player b/x; tar cPf ../class.tar a b c c/../a/player --hard-dereference");
    let saying = ["left out \"b/x\": a link", "left out \"c/../a/player\""];
    assert_read(&scene, "class.tar", &["a", "b", "c"], &saying);
}

#[test]
fn brightspace_gives_the_last_attempt_of_each_student_or_group() {
    let scene = class(&[
        "501-77 - Ada Byron - Mar 8, 2026 919 PM/old/player",
        "501-77 - Ada Byron - Mar 10, 2026 1019 AM/player",
        "502-77 - 23304308 Li - 05 March 2026 612 PM - player",
        "503-77 - Red Owls - Cy Doe - 9 March, 2026 1305/player",
    ]);
    scene.write("class/index.html", "<html></html>");
    let saying = [
        "a Brightspace download",
        "Mar 8, 2026 919 PM\": a later attempt",
        "Li (Brightspace ID 502, SID 23304308)",
    ];
    assert_read(&scene, "class", &["Ada Byron", "Li", "Red Owls"], &saying);
    scene.script("class/501-77 - Ada Byron - 11 mars 2026 1019/player", "");
    scene.run("tournament class --out other").refused(&["the date of", "11 mars 2026"]);
}

#[test]
fn a_download_in_no_known_layout_is_never_one_team() {
    for files in [
        ["Ada Byron - bot.py", "Bo Li - bot.py"],
        ["abyron_player.py", "bli_player.py"],
        ["20260001-search.py", "20260002-minimax.py"],
    ] {
        let scene = Scene::new();
        files.iter().for_each(|file| scene.write(&format!("class/{file}"), "print()"));
        plan(&scene, "class SimplePlayer").refused(&["no layout that is known", "NAME=PATH"]);
        plan(&scene, "one=class SimplePlayer").succeeded();
    }
    for files in [
        ["bot.py", "random_bot.py"],
        ["greedy_search.py", "deep_search.py"],
        ["cs101_bot.py", "cs101_util.py"],
    ] {
        let scene = Scene::new();
        files.iter().for_each(|file| scene.write(&format!("team/{file}"), "print()"));
        plan(&scene, "team SimplePlayer").succeeded();
    }
}

#[test]
fn loose_scripts_and_sections_are_refused_until_the_staff_say_what_they_are() {
    let scene = Scene::new();
    ["ada", "bo", "cy"].iter().for_each(|name| scene.write(&format!("flat/{name}.py"), "print()"));
    plan(&scene, "flat SimplePlayer").refused(&["could each be a team's", "--platform folders"]);
    for team in ["monday/ada", "monday/bo", "friday/cy", "friday/di"] {
        scene.rogue(&format!("class/{team}/player"), &[]);
    }
    plan(&scene, "class").refused(&["each of its folders holds several projects"]);
    scene.write("flat/ada.py", "import bo, cy");
    plan(&scene, "flat class/monday class/friday").succeeded();
}

#[test]
fn a_list_of_members_joins_partners_and_refuses_rival_uploads() {
    let scene = class(&["ada_41_900_player", "bo_42_901_player", "redowls_43_902_player"]);
    let rows = "name,canvas_user_id,group_name\nAda,41,One\nBo,42,One\nCy,43,Red Owls\nDi,44,red owls\nEd,45,Idle\n";
    scene.write("m.csv", rows);
    let saying =
        ["One: Ada (ID 41); Bo (ID 42)\n", "Cy (ID 43); Di (ID 44)\n", "left out \"Idle\""];
    assert_read(&scene, "class --members m.csv", &["One", "Red Owls"], &saying);
    scene.script("class/bo_42_901_player", "#!/bin/sh\n# other\n");
    scene.write("m.csv", format!("{rows}Di,44,Idle\n"));
    plan(&scene, "class --members m.csv")
        .refused(&["line 2: \"One\" handed in different", "line 7"]);
}

#[test]
fn a_rosters_rows_with_one_name_group_or_repository_are_one_team() {
    let scene = class(&["a/player", "a/.git/HEAD", "b/player"]);
    let mut rosters = vec![
        ("name,path,SID\nx,class/a,1\nx,,2\ny,class/b,3\n", ["x", "y"], "x: SID 1; SID 2"),
        ("Student,path\nAda,class/a\nBo,class/a/\nCy,class/b\n", ["Ada & Bo", "Cy"], "lines 2, 3"),
        ("name,group,path\nx,L1,class/a\ny,L1,class/b\n", ["x", "y"], "not taken as teams"),
    ];
    let classroom = "github_username,roster_identifier,group_name,path\nada,1001,Owls,class/a\nbo,1002,Owls,class/a\ncy,1003,,class/b\n";
    rosters.push((classroom, ["Owls", "cy"], "bo (roster_identifier 1002"));
    for (roster, teams, saying) in rosters {
        scene.write("roster.csv", roster);
        assert_read(&scene, "roster.csv", &teams, &[saying]);
    }
}

#[test]
fn every_bad_row_is_reported_and_a_plain_list_needs_no_account() {
    let scene = Scene::new();
    scene.write("roster.csv", "name,path\na,nowhere\nb,SimplePlayer,x\nc,gone\n");
    plan(&scene, "roster.csv").refused(&["line 2", "line 3", "line 4"]);
    assert!(!plan(&scene, "SimplePlayer BetterPlayer").stderr.contains("entrants:"));
}
