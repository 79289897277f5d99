//! The HTTP server. It limits connections and buffers, so that spectators cannot disturb a game.

use std::io::{self, ErrorKind, IsTerminal};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use axum::Router;
use bots::game::Seat;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::net::sockopt;
use tokio::net::TcpStream;
use tokio::sync::Semaphore;

use super::content::Content;
use super::evaluation::StudyWorker;
use super::feed::Feed;
use super::follow::FollowedFolder;
use super::links::Links;
use super::publication::Publication;
use super::routes::{App, REQUEST_TIMEOUT, router};
use super::single::SingleGame;
use crate::games::SharedGame;
use crate::model::GameSpec;
use crate::process::{host_name, raise_descriptor_limit};
use crate::runner::Reporter;
use crate::store::Ledger;
use crate::support::interrupt::{self, Interrupted};
use crate::support::threads::{lock, spawn};
use crate::support::{Refusal, printable, printable_lines, refusal};

const USUAL_PORT: u16 = 8080;
const MOST_CONNECTIONS: u64 = 2000;
const LONGEST_HEAD: usize = 32 << 10;
/// By default the kernel would buffer megabytes of stale events for a stalled spectator.
const SEND_BUFFER: usize = 64 << 10;
const TICK: Duration = Duration::from_millis(20);

/// A bound socket. It is opened early, so that a busy port is reported before any build or game.
pub struct BoundServer {
    listener: TcpListener,
    address: SocketAddr,
    host_names: Vec<String>,
    publication: Publication,
    reporter: &'static dyn Reporter,
}

/// A running server. It serves until the process ends.
pub struct Server {
    app: Arc<App>,
    reporter: &'static dyn Reporter,
}

impl BoundServer {
    pub fn open(
        address: Option<SocketAddr>,
        host_names: Vec<String>,
        publication: Publication,
        reporter: &'static dyn Reporter,
    ) -> Result<BoundServer> {
        let usual = SocketAddr::from((Ipv4Addr::LOCALHOST, USUAL_PORT));
        let listener = match TcpListener::bind(address.unwrap_or(usual)) {
            Err(cause) if address.is_none() && cause.kind() == ErrorKind::AddrInUse => {
                TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            }
            bound => bound,
        };
        let listener = listener.map_err(|cause| {
            let address = address.unwrap_or(usual);
            refusal!("cannot listen on {address}: {cause}; give another --listen, such as 127.0.0.1:0 for any free port")
        })?;
        // The backlog is long, since a whole class connects in the same second.
        rustix::net::listen(&listener, MOST_CONNECTIONS as i32)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        Ok(BoundServer { address, listener, host_names, publication, reporter })
    }

    pub fn show_tournament(self, ledger: Ledger) -> Result<Server> {
        let feed = Arc::default();
        let followed =
            FollowedFolder::start(ledger, self.publication.clone(), &feed, self.reporter)?;
        self.reporter.note(&format!("Watch at {}", self.link()));
        self.serve(followed, None, feed)
    }

    /// Blocks until the links have been opened, so that no person misses a move or loses time.
    pub fn show_game(self, game: SharedGame, spec: &GameSpec) -> Result<(Server, Arc<SingleGame>)> {
        let feed = Arc::default();
        let single = SingleGame::start(game.clone(), spec, self.publication.clone(), &feed)?;
        self.announce(&single.links, spec, &game.info().seats);
        let server = self.serve(single.clone(), Some(Arc::clone(&single)), feed)?;
        wait_until(|| single.may_start())?;
        Ok((server, single))
    }

    fn announce(&self, links: &Links, spec: &GameSpec, seats: &[String; 2]) {
        let (address, note) = (self.link(), |text: &str| self.reporter.note(text));
        if let Some(link) = &links.shared {
            let verb = if link.seats.is_empty() { "Watch" } else { "Play" };
            note(&format!("{verb} at {address}#key={}", link.key));
        }
        let mut awaited = "that link is";
        if let Some(by_seat) = &links.by_seat {
            if links.shared.is_some() {
                note("Or, in a browser each:");
                awaited = "the first link or both of the others are";
            } else {
                awaited = "both links are";
            }
            for seat in Seat::BOTH {
                let who = printable(&format!("{} ({})", spec.players[seat].name, seats[seat]));
                note(&format!("{who} plays at {address}#key={}", by_seat[seat].key));
            }
        }
        note(&format!("The game starts when {awaited} opened. Others can watch at {address}"));
    }

    fn link(&self) -> String {
        if self.address.ip().is_unspecified() {
            format!("http://{}:{}/", host_name(), self.address.port())
        } else {
            format!("http://{}/", self.address)
        }
    }

    fn serve(
        self,
        content: Arc<dyn Content>,
        single: Option<Arc<SingleGame>>,
        feed: Arc<Feed>,
    ) -> Result<Server> {
        // On a network the server may have names that we do not know, so names are checked there
        // only if the user listed some.
        let checks_names = self.address.ip().is_loopback() || !self.host_names.is_empty();
        let app = Arc::new(App {
            content,
            single,
            feed,
            studies: StudyWorker::start()?,
            host_names: checks_names.then_some(self.host_names),
            audience: Mutex::default(),
            id: format!("{:016x}", rand::random::<u64>()),
        });
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime =
            runtime.enable_all().max_blocking_threads(1).thread_name("web-reader").build();
        let runtime = runtime.context("cannot start the web server")?;
        let listener =
            runtime.block_on(async { tokio::net::TcpListener::from_std(self.listener) })?;
        let accepting = accept(listener, router(Arc::clone(&app)));
        spawn("web-server", move || runtime.block_on(accepting))?;
        Ok(Server { app, reporter: self.reporter })
    }
}

impl Server {
    pub fn until_interrupted(self) -> Result<()> {
        Ok(wait_until(|| false)?)
    }

    /// Says in the terminal and on the page that `cause` has made the game void, and lingers.
    /// Returns the error for the command to end with.
    pub fn linger_after_void(self, cause: anyhow::Error) -> anyhow::Error {
        let Some(single) = self.app.single.as_ref().filter(|_| !cause.is::<Interrupted>()) else {
            return cause;
        };
        single.declare_void();
        self.reporter.warn(&printable_lines(&format!("{cause:#}")));
        self.linger();
        if cause.is::<Refusal>() { cause } else { anyhow!("the game is void") }
    }

    /// Keeps the pages up after the last game: in a terminal until Ctrl-C, or else while in use.
    /// The command has done its job, so Ctrl-C is not a failure here.
    pub fn linger(self) {
        let has_terminal = io::stdin().is_terminal() && io::stderr().is_terminal();
        let until = if has_terminal { "Ctrl-C" } else { "the last one is closed" };
        self.reporter.note(&format!("The pages stay up until {until}."));
        let mut watched_at = Instant::now();
        let _ = wait_until(|| {
            if has_terminal || self.app.feed.has_spectators() {
                watched_at = Instant::now();
            }
            lock(&self.app.audience).has_left(watched_at)
        });
    }
}

fn wait_until(mut condition: impl FnMut() -> bool) -> Result<(), Interrupted> {
    while !condition() {
        if interrupt::is_raised() {
            return Err(Interrupted);
        }
        std::thread::sleep(TICK);
    }
    Ok(())
}

async fn accept(listener: tokio::net::TcpListener, router: Router) {
    // The games in this process need descriptors too.
    let share = raise_descriptor_limit(4 * MOST_CONNECTIONS) / 2;
    let permits = Arc::new(Semaphore::new(share.min(MOST_CONNECTIONS) as usize));
    while let Ok(permit) = Arc::clone(&permits).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(TICK).await;
            continue;
        };
        let service = TowerToHyperService::new(router.clone());
        tokio::spawn(async move {
            let _ = tune(&stream);
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(REQUEST_TIMEOUT);
            http.max_buf_size(LONGEST_HEAD);
            let _ = http.serve_connection(TokioIo::new(stream), service).await;
            drop(permit);
        });
    }
}

fn tune(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    sockopt::set_socket_send_buffer_size(stream, SEND_BUFFER)?;
    // Drops a spectator who has acknowledged nothing for a minute.
    #[cfg(target_os = "linux")]
    sockopt::set_tcp_user_timeout(stream, 60_000)?;
    Ok(())
}
