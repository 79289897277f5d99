//! Knockouts, groups, Swiss, gauntlets and sequential tests, played for real.

use std::collections::{HashMap, HashSet};
use std::fs;

use crate::common::{Scene, assert_has, row};

const FIELD: &str = "BetterPlayer a=ConstantTimePlayer b=ConstantTimePlayer c=SimplePlayer d=SimplePlayer e=SimplePlayer f=SimplePlayer";

#[test]
fn every_schedule_has_the_games_it_announces_and_resumes_to_the_same_end() {
    for (schedule, games) in [
        ("knockout", 12),
        ("groups --groups 2", 24),
        ("swiss --rounds 3", 18),
        ("gauntlet --challengers 2", 20),
    ] {
        let scene = Scene::new();
        scene
            .run(&format!("tournament {FIELD} --schedule {schedule} --out r"))
            .ended_with(0, &[&format!(" {games} games")]);
        let (whole, standings) = (scene.move_lists("r"), scene.placings("r"));
        assert_eq!(whole.len(), games, "{schedule}");

        let journal =
            fs::read_dir(scene.path("r/journal")).unwrap().next().unwrap().unwrap().path();
        let kept: String =
            fs::read_to_string(&journal).unwrap().split_inclusive('\n').take(5).collect();
        fs::write(journal, kept).unwrap();
        scene.run("tournament --out r --jobs 1").succeeded();
        assert_eq!((scene.move_lists("r"), scene.placings("r")), (whole, standings), "{schedule}");
    }
}

#[test]
fn the_top_seed_gets_the_bye_and_the_winner_of_the_final_ranks_first() {
    let scene = Scene::new();
    let shown = scene.run(&format!("tournament {FIELD} --schedule knockout --out r")).succeeded();
    assert_has(&shown, &["BetterPlayer has a bye", "Semi-finals", "Final"]);
    let standings = scene.standings("r");
    assert_eq!(standings["standings"][0]["name"], standings["bracket"][2][0]["winner"]);
    scene.run("tournament late=SimplePlayer --out r").refused(&["\"late\" cannot join"]);
}

#[test]
fn a_level_tie_goes_to_the_better_seed() {
    let scene = Scene::new();
    let shown = scene
        .run("tournament z=BetterPlayer a=BetterPlayer --schedule knockout --out r")
        .succeeded();
    assert_has(&shown, &["z 1-1 a; z wins the tie-break"]);
}

#[test]
fn a_swiss_has_no_rematch_and_no_second_bye() {
    let scene = Scene::new();
    scene.run(&format!("tournament {FIELD} --schedule swiss --rounds 4 --out r")).succeeded();
    let seats: HashSet<_> = scene
        .games("r")
        .iter()
        .map(|game| format!("{} {}", game["players"][0]["name"], game["players"][1]["name"]))
        .collect();
    assert_eq!(seats.len(), 4 * 3 * 2);
    assert_eq!(
        scene.standings("r")["standings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["byes"] == 1)
            .count(),
        4
    );
}

#[test]
fn a_sequential_test_stops_when_the_answer_is_clear() {
    let scene = Scene::new();
    for (out, pair, answer, saying) in [
        ("up", "BetterPlayer SimplePlayer", "better", "BetterPlayer is better than SimplePlayer"),
        ("down", "SimplePlayer BetterPlayer", "not_better", "SimplePlayer is not 50 Elo better"),
        ("same", "BetterPlayer BetterPlayer", "repeating", "add --openings"),
    ] {
        assert_has(
            &scene.run(&format!("tournament {pair} --sprt --out {out}")).succeeded(),
            &[saying],
        );
        let standings = scene.standings(out);
        assert_eq!(
            (&standings["sprt"]["answer"], &standings["complete"]),
            (&answer.into(), &true.into())
        );
        assert!(row(&standings, "BetterPlayer")["played"].as_u64().unwrap() < 60);
    }
}

fn equals(count: usize) -> String {
    (1..=count).map(|number| format!("t{number}=SimplePlayer ")).collect()
}

#[test]
fn first_moves_are_shared_out_when_a_pair_plays_one_game() {
    for (schedule, most) in [("round-robin", 1), ("gauntlet", 1), ("swiss --rounds 4", 2)] {
        let scene = Scene::new();
        let flags = format!("--schedule {schedule} --games-per-pair 1 --out r");
        scene.run(&format!("tournament {} {flags}", equals(8))).succeeded();
        let mut leads = HashMap::<String, i32>::new();
        for game in scene.games("r") {
            for (seat, step) in [(0, 1), (1, -1)] {
                *leads.entry(game["players"][seat]["name"].to_string()).or_default() += step;
            }
        }
        assert!(leads.values().all(|lead| lead.abs() <= most), "{schedule}: {leads:?}");
    }
}

#[test]
fn two_from_one_group_are_in_opposite_halves_of_the_knockout() {
    let scene = Scene::new();
    scene
        .run(&format!("tournament {} --schedule groups --groups 4 --out r", equals(8)))
        .succeeded();
    let standings = scene.standings("r");
    let top_half = standings["bracket"][0].as_array().unwrap()[..2].iter();
    let top_half: Vec<_> = top_half.flat_map(|tie| tie["entrants"].as_array().unwrap()).collect();
    for group in standings["groups"].as_array().unwrap() {
        assert_ne!(top_half.contains(&&group[0]), top_half.contains(&&group[1]));
    }
}
