//! The plain data that the layers pass to each other.
//!
//! Most of it is stored or published as JSON, so serialised names must not change, and the doc
//! comments of types that derive `JsonSchema` appear in `docs/schema/`. Start with `spec.rs`, which
//! goes into a game, `record.rs`, which comes out, and `tournament.rs`.

mod class;
mod entrant;
mod hand_in;
pub mod identifier;
mod ladder;
mod members;
mod policy;
mod record;
mod record_layout;
mod record_view;
mod rubric;
mod settings;
mod spec;
mod tournament;
mod turn;
mod units;

pub use class::{ClassSettings, Given, Student};
pub use entrant::{Entrant, Origin, build_dir};
pub use hand_in::HandIn;
pub use ladder::{Ladder, Round};
pub use members::members;
pub use policy::Policy;
pub use record::{
    CustomRecord, Ending, FORMAT, FaultRecord, GameRecord, GameSoFar, MoveRecord, Overruled,
    PlayerRecord, Reason, Snapshot, Verdict, now_ms,
};
pub use record_layout::{Colour, Indent, Layout, Shape};
pub use record_view::RecordReader;
pub use rubric::{
    Band, CommandResult, Goal, LatePenalty, Objective, Rubric, StaffCommand, Visibility,
};
pub use settings::{
    Charge, CustomSettings, Isolation, IsolationChoices, LimitChoices, Limits, Rules, Settings,
};
pub use spec::{Access, Contestant, GameSpec, Habits, Launch, Program, Protocol};
pub use tournament::{GameRerun, LATEST_FORMAT, MAX_ENTRANTS, Play, Tournament, VERSION};
pub use turn::Turn;
pub use units::{Bytes, Millis, ReadableMs, Time, as_ms, readable_ms};
