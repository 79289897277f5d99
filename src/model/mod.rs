//! The plain data that the layers pass to each other.
//!
//! Most of it is stored or published as JSON, so serialised names must not change, and the doc
//! comments of types that derive `JsonSchema` appear in `docs/schema/`. Start with `spec.rs`, which
//! goes into a game, `record.rs`, which comes out, and `tournament.rs`.

pub mod class;
pub mod entrant;
pub mod hand_in;
pub mod identifier;
pub mod ladder;
pub mod members;
pub mod policy;
pub mod record;
pub mod record_view;
pub mod rubric;
pub mod settings;
pub mod spec;
pub mod tournament;
pub mod units;
