//! Kernel features that the user asks us to do without, to see how a lesser machine would behave.

const VARIABLE: &str = "TESTGAME_WITHOUT";

/// Whether the variable lists this word. `docs/isolation.md` has the words.
pub fn is_omitted(feature: &str) -> bool {
    std::env::var(VARIABLE).is_ok_and(|list| list.split([',', ' ']).any(|word| word == feature))
}
