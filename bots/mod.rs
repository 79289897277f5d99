//! The built-in players. They see only the rules of a game.
