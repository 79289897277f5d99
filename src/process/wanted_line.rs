//! Finds given words at the start of a line in a command's output. The output is read as it passes
//! and is not kept, so it may be of any length.

/// How the wanted words were seen, from the worst to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sighting {
    /// The words were not printed, or only after another word, as in `not PASSED`.
    #[default]
    None,
    /// The words came after other output on their line, as in `thinking...PASSED`.
    AfterOtherOutput,
    StartOfLine,
}

/// Watches one stream. Stdout and stderr need one each, as either may leave a line unfinished.
pub struct WantedLine<'a> {
    words: &'a [u8],
    /// The end of the output so far. It is long enough to hold words that two reads have split.
    recent: Vec<u8>,
    pub sighting: Sighting,
}

/// How many bytes before the words decide a [`Sighting`].
const CONTEXT: usize = 2;

impl<'a> WantedLine<'a> {
    pub fn new(words: &'a str) -> Self {
        WantedLine {
            words: words.as_bytes(),
            recent: vec![b'\n'; CONTEXT],
            sighting: Sighting::None,
        }
    }

    pub fn read(&mut self, output: &[u8]) {
        self.recent.extend(output);
        let width = CONTEXT + self.words.len();
        for window in self.recent.windows(width).filter(|window| window.ends_with(self.words)) {
            let seen = match window[..CONTEXT] {
                [_, b'\n' | b'\r'] => Sighting::StartOfLine,
                [letter, b' '] | [_, letter] if letter.is_ascii_alphabetic() => Sighting::None,
                _ => Sighting::AfterOtherOutput,
            };
            self.sighting = self.sighting.max(seen);
        }
        self.recent.drain(..self.recent.len().saturating_sub(width - 1));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_line_is_found_however_the_output_is_cut_up(output in "[ok.\n]{0,30}", size in 1..8usize) {
            let mut wanted = WantedLine::new("ok");
            output.as_bytes().chunks(size).for_each(|part| wanted.read(part));
            let is_there = output.lines().any(|line| line.starts_with("ok"));
            prop_assert_eq!(wanted.sighting == Sighting::StartOfLine, is_there);
        }
    }
}
