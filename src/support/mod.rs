//! The lowest layer: helpers for errors, files and text that know nothing about games.
//!
//! The files are independent tools. Read `errors.rs` first, since every layer refuses bad input
//! with it.

pub mod csv;
mod errors;
pub mod files;
mod input;
pub mod interrupt;
pub mod output;
mod text;
pub mod threads;
pub mod toml;

pub use errors::Refusal;
pub(crate) use errors::{refusal, refuse};
pub use input::{
    Encoding, TextError, content_lines, load_text, read_text, read_up_to, read_verbatim,
};
pub use text::{
    capitalised, closest, count, list, printable, printable_lines, quote, quote_path, set_off,
    shell_word, slug, suggest, tail, without_credentials,
};
