//! Whatever is written in any of the five forms is read back, and no damage causes a panic.

use bots::game::Game;
use bots::othello::rules::Move;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::games::picture::Pictured;

/// The start of a random game, or all of it.
fn games() -> impl Strategy<Value = CollectionItem> {
    prop::collection::vec(any::<Index>(), 1..70).prop_map(|choices| {
        let mut game = CollectionItem::at(1, Othello::START);
        let mut position = game.start;
        for choice in choices {
            if position.outcome().is_none() {
                game.moves.push(*choice.get(&position.legal_moves()));
                position.play(game.moves[game.moves.len() - 1]);
            }
        }
        // A transcript cannot show a last pass.
        game.moves.pop_if(|last| *last == Move::Pass);
        game
    })
}

/// As a position line, two kinds of diagram, a transcript, GGF and PGN.
fn forms(game: &CollectionItem) -> [String; 6] {
    let end = game.end();
    let holder = |at: usize| Seat::BOTH.iter().position(|&seat| end.discs(seat) >> at & 1 == 1);
    let cells: String = (0..64).map(|at| ['X', 'O', '-'][holder(at).unwrap_or(2)]).collect();
    let rows: Vec<_> = (0..8).map(|row| cells[8 * row..][..8].replace('X', "*")).collect();
    let side = ["Black", "White"][end.to_move];
    let drawn = end.draw(game.moves.last().copied(), true);
    let moves = game.moves.iter().map(|&played| (played, Some(0.5))).collect();
    [
        format!("{cells} {}; a1:+2;", ["X", "O"][end.to_move]),
        format!("{}\n{side} to move", rows.join("\n")),
        format!("{side}\n{}", console::strip_ansi_codes(&drawn)),
        transcript::write(&game.moves),
        ggf::Record { moves, ..Default::default() }.to_string(),
        pgn(game),
    ]
}

/// As WTHOR's games are published: two moves on a line, and no passes.
fn pgn(game: &CollectionItem) -> String {
    let squares = game.moves.iter().filter(|&&played| played != Move::Pass);
    let squares: Vec<_> = squares.map(|played| played.to_string().to_uppercase()).collect();
    let lines =
        (1..).zip(squares.chunks(2)).map(|(at, pair)| format!("{at}. {}\n", pair.join(" ")));
    format!("[Event \"Club\"]\n[Black \"one\"]\n[Result \"34-30\"]\n{}", String::from_iter(lines))
}

#[test]
fn pgn_may_have_comments_variations_and_other_forms_around_it() {
    let text = "[Event \"a\"]\n[White \"O\"Neil\"]\n\n1.f5 {best (really)} d6?! (1... f6 {)}) $2\n\n2. c3 ; so\n*\n\
                [Event \"b\"]\n[Result \"1-0\"]\n1. F5\n\n1. f5 d6\n";
    let items = parse(text).unwrap();
    let read: Vec<_> =
        items.iter().map(|item| (item.line, item.moves.len(), item.has_result)).collect();
    assert_eq!(read, [(1, 3, false), (8, 1, true), (12, 2, false)]);
    assert_eq!(items[0].names[1], "O\"Neil");
    for (text, line) in
        [("[Event \"a\"]\n1. F5 D6\n2. A1", 3), ("\n[Event a]", 2), ("[A \"\"]\n{", 2)]
    {
        assert_eq!(parse(text).unwrap_err().line, line, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_form_is_read_back_with_its_line(game in games()) {
        let items = parse(&forms(&game).join("\n")).unwrap();
        prop_assert_eq!(items.iter().map(|item| item.line).collect::<Vec<_>>(), [1, 2, 11, 21, 22, 23]);
        for item in &items {
            prop_assert_eq!(item.end(), game.end());
        }
        prop_assert_eq!([&items[3].moves, &items[4].moves, &items[5].moves], [&game.moves; 3]);
    }

    #[test]
    fn damaged_text_gives_legal_games_or_a_line_that_exists(
        game in games(),
        slips in prop::collection::vec((any::<Index>(), 0..3_usize, r"[-XO*a-h0-9\[\](){};/.$\x22 \n●é]{0,2}|\PC"), 1..4),
    ) {
        for form in forms(&game) {
            let mut marks: Vec<char> = form.chars().collect();
            for (place, removed, added) in &slips {
                let from = place.index(marks.len() + 1);
                marks.splice(from..marks.len().min(from + removed), added.chars());
            }
            let text = String::from_iter(marks);
            match parse(&text) {
                Ok(items) => for CollectionItem { mut start, moves, .. } in items {
                    prop_assert_eq!(start.board.mover & start.board.opponent, 0);
                    prop_assert!(moves.into_iter().all(|played| start.try_play(played)));
                },
                Err(error) => prop_assert!((1..=text.lines().count()).contains(&error.line)),
            }
        }
    }
}

#[test]
fn the_limit_on_items_holds_even_on_one_line() {
    assert_eq!(parse(&"(;B[f5];)".repeat(MOST_ITEMS)).unwrap().len(), MOST_ITEMS);
    assert!(parse(&"(;B[f5];)".repeat(MOST_ITEMS + 1)).unwrap_err().cause.contains("split it"));
}
