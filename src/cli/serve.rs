//! `testgame serve`: a tournament's pages, and the flags of every command that has pages.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::LazyLock;

use anyhow::Result;

use super::results::ResultsArgs;
use crate::report::console::{Console, note_draining};
use crate::runner::signals;
use crate::support::output::warn;
use crate::web::{BoundServer, Publication};

const LONGEST_TITLE: usize = 200;
const LONGEST_HOST_NAME: usize = 253;

const EXAMPLES: &str = "\
Examples:
  testgame serve results/final
  testgame serve results/final --listen 0.0.0.0:8080 --title \"CS2 Othello\"    for the whole room";

/// The server reports from threads of its own, which can outlive any command.
static CONSOLE: LazyLock<Console> = LazyLock::new(Console::default);

/// Show a tournament in the browser, while it runs or afterwards
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    results: ResultsArgs,

    #[command(flatten)]
    server: ServerFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Web pages")]
pub struct ServerFlags {
    /// Where to serve: an address and port, or a port [default: 127.0.0.1:8080, or a free port]
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    listen: Option<SocketAddr>,

    /// A name that the pages are reached by, as through a proxy
    #[arg(long, value_name = "NAME", value_parser = host_name)]
    allow_host: Vec<String>,

    #[command(flatten)]
    pages: PageFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Web pages")]
pub struct PageFlags {
    /// The heading of the pages
    #[arg(long, value_name = "TEXT", value_parser = title)]
    title: Option<String>,

    /// Also publish what bots printed, build problems and host names, which can hold local paths
    #[arg(long)]
    publish_logs: bool,
}

impl ServerFlags {
    pub fn open(&self) -> Result<BoundServer> {
        BoundServer::open(self.listen, self.allow_host.clone(), self.pages.publication(), &*CONSOLE)
    }

    /// Binds the socket if `wanted`, which the user asks for with `flag`. Otherwise warns of any
    /// setting for the pages, since it does nothing. That is no refusal, because a TOML file may
    /// hold it.
    pub fn open_if(&self, wanted: bool, flag: &str) -> Result<Option<BoundServer>> {
        if !wanted && (self.listen.is_some() || !self.allow_host.is_empty() || self.pages.any()) {
            warn(&format!("the settings for web pages do nothing without {flag}"));
        }
        wanted.then(|| self.open()).transpose()
    }
}

impl PageFlags {
    pub fn any(&self) -> bool {
        self.title.is_some() || self.publish_logs
    }

    pub fn publication(&self) -> Publication {
        Publication { title: self.title.clone(), logs: self.publish_logs }
    }
}

pub fn run(args: Args) -> Result<()> {
    signals::listen(false, note_draining)?;
    let ledger = args.results.open()?;
    args.server.open()?.show_tournament(ledger)?.until_interrupted()
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    match text.strip_prefix("localhost:").unwrap_or(text).parse() {
        Ok(port) => Ok(SocketAddr::from((Ipv4Addr::LOCALHOST, port))),
        Err(_) => text.parse().map_err(|_| {
            "write an IP address and a port up to 65535: 127.0.0.1:8080 for this machine, or \
             0.0.0.0:8080 for the network"
        }),
    }
}

fn host_name(text: &str) -> Result<String, String> {
    let is_name = text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    if is_name && (1..=LONGEST_HOST_NAME).contains(&text.len()) {
        return Ok(text.into());
    }
    Err(format!(
        "write only the name, as in games.example.edu, in at most {LONGEST_HOST_NAME} characters"
    ))
}

fn title(text: &str) -> Result<String, String> {
    if (1..=LONGEST_TITLE).contains(&text.trim().chars().count()) {
        return Ok(text.trim().into());
    }
    Err(format!("write from 1 to {LONGEST_TITLE} characters"))
}
