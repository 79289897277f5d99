//! Kernel features that the user asks us to do without, to see how a lesser machine would behave.

use crate::support::{Refusal, quote, refuse};

const VARIABLE: &str = "TESTGAME_WITHOUT";

/// `docs/isolation.md` explains each word.
const FEATURES: &str = "namespaces, network_namespace, ipc_namespace, mount_setattr, landlock, \
    other_user, landlock_abi2, seccomp, user_notification, wait_killable, schedstat, spec_allow";

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ']).filter(|word| !word.is_empty())
}

/// Whether the variable lists `feature`.
pub fn is_omitted(feature: &str) -> bool {
    std::env::var(VARIABLE).is_ok_and(|list| words(&list).any(|word| word == feature))
}

pub fn refuse_unknown_words() -> Result<(), Refusal> {
    let list = std::env::var_os(VARIABLE).unwrap_or_default();
    for word in words(&list.to_string_lossy()) {
        if !words(FEATURES).any(|feature| feature == word) {
            refuse!("{VARIABLE} has the unknown word {}; choose from {FEATURES}", quote(word));
        }
    }
    Ok(())
}
