//! Reads from a Java source file which class it declares, and what that class builds on.

#[derive(Debug, PartialEq)]
pub struct Declaration {
    /// The class's name, after its package if it has one.
    pub class: String,
    /// False for an interface, an abstract class, an enum, or a file that lacks its namesake.
    pub is_concrete: bool,
    /// What the class extends or implements, without packages.
    pub supertypes: Vec<String>,
}

pub fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// The words and marks of the code, without its comments and literals.
pub fn tokens(mut text: &str) -> Vec<&str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let mut found = Vec::new();
    while let Some(first) = text.chars().next() {
        let spans = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = spans.iter().find(|(open, _)| text.starts_with(open)) {
            text = &text[open.len()..];
            while !text.is_empty() && !text.starts_with(close) {
                let steps = if text.starts_with('\\') && !open.starts_with('/') { 2 } else { 1 };
                text = &text[text.chars().take(steps).map(char::len_utf8).sum()..];
            }
            text = text.strip_prefix(close).unwrap_or(text);
            continue;
        }
        let word = text.find(|letter| !is_in_word(letter)).unwrap_or(text.len());
        let (token, rest) = text.split_at(word.max(first.len_utf8()));
        found.extend((!first.is_whitespace()).then_some(token));
        text = rest;
    }
    found
}

/// `name` is the file's name without `.java`.
pub fn declaration(name: &str, text: &str) -> Declaration {
    let tokens = tokens(text);
    let package = tokens.iter().skip_while(|token| **token != "package").skip(1);
    let package: String = package.take_while(|token| **token != ";").copied().collect();
    let class = if package.is_empty() { name.into() } else { format!("{package}.{name}") };
    let declares = |pair: &[&str]| {
        ["class", "interface", "record", "enum"].contains(&pair[0]) && pair[1] == name
    };
    let Some(at) = tokens.windows(2).position(declares) else {
        return Declaration { class, is_concrete: false, supertypes: Vec::new() };
    };
    let mut modifiers = tokens[..at].iter().rev().take_while(|token| ![";", "}"].contains(token));
    let is_concrete =
        ["class", "record"].contains(&tokens[at]) && !modifiers.any(|token| *token == "abstract");
    let header = &tokens[at + 2..];
    let (mut depth, mut supertypes) = (0, Vec::new());
    for (at, &token) in header.iter().enumerate() {
        match token {
            "{" | "permits" => break,
            "<" | "(" => depth += 1,
            ">" | ")" => depth -= 1,
            "extends" | "implements" | "," | "." => {}
            _ if depth == 0 && header.get(at + 1) != Some(&".") => supertypes.push(token.into()),
            _ => {}
        }
    }
    Declaration { class, is_concrete, supertypes }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn comments_literals_and_type_arguments_declare_nothing() {
        let text = "// package old;\n/* class Bot implements Gone */ package a . b ;\nimport c.*;\n\
            abstract class Other { String s = \"class Bot \\\" {\"; char c = '\"'; }\n\
            public final class Bot<T extends Move> extends c.Base<T>\n implements Player, Runnable{}";
        let supertypes = ["Base", "Player", "Runnable"].map(String::from).into();
        assert_eq!(
            declaration("Bot", text),
            Declaration { class: "a.b.Bot".into(), is_concrete: true, supertypes }
        );
        assert!(!declaration("Other", text).is_concrete);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_comment_between_any_two_words_changes_nothing(
            at in 0..9usize,
            comment in "(class |Bot |package |[\"'\\\\{;é/ ]){0,8}",
        ) {
            let mut words: Vec<_> = "package p ; public class Bot implements Player {".split(' ').collect();
            let plain = declaration("Bot", &words.join(" "));
            let comments = format!("/* {comment} */ // {comment}\n");
            words.insert(at, &comments);
            prop_assert_eq!(declaration("Bot", &words.join(" ")), plain);
            // The same text as code must not make the reader panic.
            declaration("Bot", &comment);
        }
    }
}
