//! The pages for spectators, served live or written as a static site. `docs/web.md` is the manual.
//!
//! The browser draws every page from JSON documents, with the scripts in `assets/`, so a server and
//! a static site share both the scripts and the documents. Start at `content.rs`, which lists the
//! documents. Then read `routes.rs` for the server, or `site.rs` for the export.

mod assets;
mod audience;
mod content;
mod deals;
mod documents;
mod draft;
mod evaluation;
mod feed;
mod follow;
mod guard;
mod hand;
mod links;
mod overview;
mod publication;
mod replay;
mod routes;
mod server;
mod single;
mod site;

pub use publication::Publication;
pub use server::{BoundServer, Server};
pub use site::write_site;
