//! Runs the executable as on a machine whose kernel offers less.

use super::{Background, Ran, Scene};

/// The values of `TESTGAME_WITHOUT` that leave namespaces, and that leave Landlock alone.
pub const GUARDS: [&str; 2] = ["", "namespaces"];
/// This leaves root to run bots as other users, and an ordinary user with nothing that guards files.
pub const NEITHER: &str = "namespaces,landlock";
/// This leaves anyone with nothing that guards files.
pub const UNGUARDED: &str = "namespaces,landlock,other_user";

impl Scene {
    pub fn run_without(&self, mechanisms: &str, line: &str) -> Ran {
        Background::start(self.command(line).env("TESTGAME_WITHOUT", mechanisms)).wait()
    }
}
