//! What the web server has to tell the person who started it.

use std::fmt;

pub enum ServerEvent {
    Note(String),
    Warning(String),
}

impl ServerEvent {
    pub fn is_warning(&self) -> bool {
        matches!(self, ServerEvent::Warning(_))
    }
}

impl fmt::Display for ServerEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ServerEvent::Note(text) | ServerEvent::Warning(text)) = self;
        f.write_str(text)
    }
}
