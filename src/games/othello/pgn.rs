//! Reads PGN, in which the WTHOR collection is published: tags such as `[Black "one"]`, then moves.

use bots::game::Game;
use bots::othello::rules::{Move, Othello};

use super::diagram;
use super::transcript::{self, CollectionItem, MoveChecker, SyntaxError};
use crate::support::quote;

/// Reads the game that `text` starts with, and returns the text after it. Its moves end at a
/// result, at the next game's tags, or at a blank line that no later move number follows.
pub fn parse(text: &str) -> Result<(CollectionItem, &str), SyntaxError<'_>> {
    let mut game = CollectionItem::at(1, Othello::START);
    let (mut rest, mut has_event) = (text.trim_start(), false);
    while rest.starts_with('[') {
        let (name, value, after) = tag(rest)?;
        match name {
            // A second `Event` starts the next game, so this game has no moves.
            "Event" if has_event => return Ok((game, rest)),
            "Event" => has_event = true,
            "Black" => game.names[0] = value,
            "White" => game.names[1] = value,
            "Result" => game.has_result = is_score(&value),
            "FEN" => game.start = diagram::parse_line(&value).map_err(|cause| (cause, rest))?,
            _ => {}
        }
        rest = after.trim_start();
    }
    let mut checker = MoveChecker::from(game.start);
    while !rest.is_empty() && !rest.starts_with('[') {
        let after = if rest.starts_with(['{', '(']) {
            after_aside(rest)?
        } else if rest.starts_with([';', '%', '#']) {
            &rest[rest.find('\n').unwrap_or(rest.len())..]
        } else {
            let end = rest.find(|c: char| c.is_whitespace() || "{(;".contains(c));
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            if word == "*" || is_score(word) {
                game.has_result |= word != "*";
                rest = after;
                break;
            }
            play(word, &mut checker).map_err(|cause| (cause, rest))?;
            after
        };
        rest = after.trim_start();
        let has_blank_line = after[..after.len() - rest.len()].matches('\n').count() > 1;
        if has_blank_line && !checker.moves.is_empty() && !continues(rest) {
            break;
        }
    }
    Ok((CollectionItem { moves: checker.moves, ..game }, rest))
}

/// Reads `[Name "value"]`. Published files leave quotation marks within a value unescaped.
fn tag(text: &str) -> Result<(&str, String, &str), SyntaxError<'_>> {
    let parts = text[1..].split_once('"').and_then(|(name, rest)| {
        let (value, after) = rest.split_once("\"]")?;
        let is_name = name.trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        (is_name && !name.contains('\n') && !value.contains('\n')).then_some((name, value, after))
    });
    let Some((name, value, after)) = parts else {
        let line = quote(text.lines().next().unwrap_or_default());
        return Err((format!("{line} is not a PGN tag; write it as in [Black \"name\"]"), text));
    };
    Ok((name.trim(), value.replace("\\\"", "\"").replace("\\\\", "\\"), after))
}

/// Discs, as in `34-30`, or points, as in `1-0` and `1/2-1/2`.
fn is_score(word: &str) -> bool {
    let is_number = |part: &str| part == "1/2" || part.parse::<u8>().is_ok();
    word.split_once('-').is_some_and(|(black, white)| is_number(black) && is_number(white))
}

/// Whether the text continues a game, and is not the start of something else.
fn continues(text: &str) -> bool {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text[..text.len() - after_number.len()].parse::<u8>();
    text.starts_with('{')
        || number.is_ok_and(|number| number > 1) && after_number.starts_with('.')
        || text.split_whitespace().next().is_some_and(|word| word == "*" || is_score(word))
}

/// Skips a `{comment}` or a `(variation)`, which may hold more of both.
fn after_aside(text: &str) -> Result<&str, SyntaxError<'_>> {
    let (mut depth, mut in_comment) = (0_usize, false);
    for (at, mark) in text.char_indices() {
        match (mark, in_comment) {
            ('{', _) => in_comment = true,
            ('}', _) => in_comment = false,
            ('(', false) => depth += 1,
            (')', false) => depth -= 1,
            _ => {}
        }
        if depth == 0 && !in_comment {
            return Ok(&text[at + 1..]);
        }
    }
    Err(("this comment or variation never ends; close it with } or )".into(), text))
}

/// A word is a move, a move number, both, or a mark such as `$1`.
fn play(word: &str, checker: &mut MoveChecker) -> Result<(), String> {
    let after_number = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let written = if after_number.starts_with('.') { after_number } else { word };
    let written = written.trim_start_matches('.').trim_end_matches(['!', '?']);
    match written.to_ascii_lowercase().as_str() {
        "" => Ok(()),
        mark if mark.strip_prefix('$').is_some_and(|code| code.parse::<u8>().is_ok()) => Ok(()),
        // Some writers fill up the last line of a finished game with a pass.
        "--" | "pa" | "pass" | "@@" if checker.position.outcome().is_some() => Ok(()),
        "--" | "pa" | "pass" | "@@" => checker.push(Move::Pass),
        _ => transcript::play(written, checker),
    }
}
