//! What reading found besides the submissions, so that nothing is left out in silence.

#[derive(Default)]
pub struct Account {
    /// The teams to which the deadline could not be applied, since they have no git history.
    pub undated: Vec<String>,
}
