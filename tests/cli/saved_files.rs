//! Files that people type give the same result however they were saved, or a message with the line.

use serde_json::Value;

use crate::common::Scene;

/// The text as editors and spreadsheets save it.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{windows}").encode_utf16().flat_map(bytes).collect()
    };
    vec![
        format!("\u{feff}{windows}").into(),
        text.replace('\n', "  \n\n").into(),
        text.trim_end().replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(&windows).0.into(),
    ]
}

fn assert_same_plan(file: &str, arguments: &str, clean: &str, others: &[&str]) {
    let scene = Scene::new();
    let plan = |out: usize, contents: &[u8]| -> (Value, String) {
        scene.write(file, contents);
        scene.run(&format!("tournament {arguments} --plan-only --out r{out}")).succeeded();
        (
            scene.standings(&format!("r{out}")),
            scene.run(&format!("standings r{out} --format csv")).succeeded(),
        )
    };
    let expected = plan(0, clean.as_bytes());
    for (out, saved) in
        (1..).zip(savings(clean).into_iter().chain(others.iter().map(|&other| other.into())))
    {
        assert_eq!(plan(out, &saved), expected, "{:?}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let others = [
        "Teams, winter term\n\nNAME;Path;SID\nZoë;SimplePlayer;007\n;;\nb;betterplayer;008\n",
        "```csv\nname,path,SID\nZoë,SimplePlayer,007\n#late\nb,BetterPlayer,008\nTotal,,2\n```\n",
        "sep=\t\n SID \t Name \t path\n007\t Zoë \tSimplePlayer\n008\tb\tBetterPlayer\t\n",
    ];
    assert_same_plan(
        "roster.csv",
        "roster.csv",
        "name,path,SID\nZoë,SimplePlayer,007\nb,BetterPlayer,008\n",
        &others,
    );
}

#[test]
fn a_toml_file_reads_the_same_however_it_was_saved() {
    let others = [
        "Entrants = [“Zoë=SimplePlayer”, “BetterPlayer”]\nINIT_LIMIT = 5000\nSchedule = “Knockout”\n",
    ];
    assert_same_plan(
        "class.toml",
        "class.toml",
        "entrants = ['Zoë=SimplePlayer', 'BetterPlayer']\ninit-limit = '5s'\nschedule = 'knockout'\n",
        &others,
    );
}

#[test]
fn openings_read_the_same_however_they_were_saved() {
    let others = [
        "Our openings\nF5;D6\n;\n\"c4\",\"e3\"\n",
        "# tried in week 1\n1. f5 2. d6 # the usual\nc4\te3",
    ];
    assert_same_plan(
        "o.txt",
        "SimplePlayer BetterPlayer --openings o.txt",
        "f5d6\nc4e3\n",
        &others,
    );
}

#[test]
fn a_mistake_in_a_file_gets_its_line_and_the_way_out() {
    let scene = Scene::new();
    for (file, text, saying) in [
        ("a.csv", "name,pth\na,SimplePlayer\n", &["a.csv line 1", "did you mean \"path\""][..]),
        (
            "b.csv",
            "name,path\na,SimplePlayer\n\nb,nowhere\n",
            &["b.csv line 4", "no player \"nowhere\""],
        ),
        (
            "c.csv",
            "name,path\na,SimplePlayer\na,BetterPlayer\n",
            &["c.csv line 3", "also on line 2"],
        ),
        ("d.csv", "name,path\nLast, First,SimplePlayer\n", &["d.csv line 2", "quotation marks"]),
        ("e.csv", "PK\u{3}\u{4}\0\0", &["e.csv is not text"]),
        ("a.toml", "\nclok = '5s'\n", &["a.toml line 2", "did you mean \"clock\"?"]),
        ("b.toml", "seed = 1\nclock = 'soon'\n", &["b.toml line 2", "not a duration"]),
        ("c.toml", "\n\nclock = 5s\n", &["c.toml line 3", "quotation marks"]),
        (
            "d.toml",
            "[[team]]\nname = 'a'\nbiuld = 'make'\n",
            &["d.toml line 3", "did you mean \"build\"?"],
        ),
        ("e.toml", "schedule = 'swis'\n", &["e.toml line 1", "swiss"]),
    ] {
        scene.write(file, text);
        scene.run(&format!("tournament {file} --out r")).refused(saying);
    }
}
