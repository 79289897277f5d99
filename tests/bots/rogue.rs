//! An Othello bot that answers at once, and misbehaves to order: `rogue [WHEN=DEED]... Black|White`.
//!
//! WHEN is `start`; the number of a request, `each`, an `untimed` one or a forced `pass`; `replied`
//! for after each reply; `last` for after the last move; or `end` for after its input has closed.

use std::hint::{black_box, spin_loop};
use std::io::{self, Write};
use std::net::{TcpStream, UdpSocket};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

#[cfg(target_os = "linux")]
#[path = "rogue/linux.rs"]
mod linux;

fn main() {
    let mut orders: Vec<String> = std::env::args().skip(1).collect();
    orders.pop();
    // Says whether a deed has taken the place of the reply.
    let at = |now: &str| {
        let due = orders.iter().filter_map(|order| order.strip_prefix(now)?.strip_prefix('='));
        due.map(commit).filter(|&has_replied| has_replied).count() > 0
    };
    if !at("start") {
        println!("ready");
    }
    let mut board = Board::START;
    let is_black = std::env::args().next_back().is_some_and(|side| side == "Black");
    for (number, request) in (1..).zip(io::stdin().lines().map_while(Result::ok)) {
        let words: Vec<i64> = request.split(' ').map(|word| word.parse().unwrap()).collect();
        if number > 1 || !is_black {
            board = board.after((words[0] >= 0).then(|| words[1] * 8 + words[0]));
        }
        let chosen = board.first_move();
        let moments = [number.to_string(), "each".into()].into_iter();
        let moments = moments
            .chain(chosen.is_none().then(|| "pass".into()))
            .chain((words[2] < 0).then(|| "untimed".into()));
        if moments.filter(|now| at(now)).count() == 0 {
            let (x, y) = chosen.map_or((-1, -1), |square| (square % 8, square / 8));
            println!("{x} {y}");
        }
        board = board.after(chosen);
        at("replied");
        if board.first_move().or(board.after(None).first_move()).is_none() {
            at("last");
        }
    }
    at("end");
}

fn commit(deed: &str) -> bool {
    let (verb, rest) = deed.split_once(' ').unwrap_or((deed, ""));
    let amount = rest.parse::<usize>().unwrap_or(0);
    let shell = || {
        let mut shell = Command::new("sh");
        shell.args(["-c", rest]).stdin(Stdio::null());
        shell
    };
    let attempt = |worked: bool| eprintln!("{verb} {}", if worked { "allowed" } else { "denied" });
    match verb {
        "say" | "print" => println!("{rest}"),
        "sleep" => thread::sleep(Duration::from_millis(amount as u64)),
        "exit" => std::process::exit(amount as i32),
        "abort" => std::process::abort(),
        "hold" => std::mem::forget(black_box(vec![1u8; amount << 20])),
        "spike" => drop(black_box(vec![1u8; amount << 20])),
        "reserve" => {
            (0..amount).for_each(|_| std::mem::forget(black_box(Vec::<u8>::with_capacity(1 << 20))))
        }
        "shout" => (0..amount << 10).for_each(|_| io::stderr().write_all(&[b'x'; 1024]).unwrap()),
        "idlers" => (0..amount).for_each(|_| drop(thread::spawn(thread::park))),
        "spinners" => (0..amount).for_each(|_| drop(thread::spawn(|| spin(Duration::MAX)))),
        "spin" => spin(Duration::from_millis(amount as u64)),
        "work" => work(amount),
        "delegate" => thread::spawn(move || work(amount)).join().unwrap(),
        "squabble" => thread::scope(|scope| {
            (0..8).for_each(|_| drop(scope.spawn(|| spin(Duration::from_millis(amount as u64)))))
        }),
        "back-off" => {
            let mut table = Vec::<u8>::new();
            let size = (0..)
                .map(|halvings| amount << 20 >> halvings)
                .find(|&size| table.try_reserve_exact(size).is_ok());
            table.resize(size.unwrap(), 1);
            std::mem::forget(black_box(table));
        }
        #[cfg(target_os = "linux")]
        "ignore-children" | "discard-children" => {
            linux::work_in_children(amount, verb == "ignore-children")
        }
        #[cfg(target_os = "linux")]
        "wake" | "map" | "glance" | "memfd" | "share" | "share-untouched" => {
            linux::commit(verb, rest)
        }
        "sh" => drop(shell().status()),
        "spawn" => drop(shell().spawn()),
        "stray" => drop(Command::new("sleep").arg(rest).process_group(0).spawn()),
        "regroup" => {
            let mut child = Command::new("sleep").arg("60").process_group(0).spawn().unwrap();
            let group = rustix::process::getpgid(Some(rustix::process::Pid::from_child(&child)));
            attempt(group.unwrap() != rustix::process::getpgrp());
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        "tcp" => attempt(TcpStream::connect(rest).is_ok()),
        "udp" => {
            attempt(UdpSocket::bind("127.0.0.1:0").and_then(|own| own.send_to(b"!", rest)).is_ok())
        }
        "unix" => attempt(UnixStream::connect(rest).is_ok()),
        #[cfg(target_os = "linux")]
        "unpin" => {
            let mut every = rustix::thread::CpuSet::new();
            (0..64).for_each(|core| every.set(core));
            let _ = rustix::thread::sched_setaffinity(None, &every);
            eprintln!("cores {}", rustix::thread::sched_getaffinity(None).unwrap().count());
        }
        _ => panic!("no deed {verb}"),
    }
    verb == "say"
}

/// Uses this many milliseconds of processor time, however long that takes.
fn work(millis: usize) {
    let used = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
    let end = used() + Duration::from_millis(millis as u64);
    while used() < end {}
}

fn spin(time: Duration) {
    let began = Instant::now();
    while began.elapsed() < time {
        spin_loop();
    }
}

#[derive(Clone, Copy)]
struct Board {
    mover: u64,
    other: u64,
}

impl Board {
    const START: Board = Board { mover: 1 << 28 | 1 << 35, other: 1 << 27 | 1 << 36 };

    fn flips(self, square: i64) -> u64 {
        let bit = |x: i64, y: i64| if (x | y) & !7 == 0 { 1u64 << (y * 8 + x) } else { 0 };
        let mut flips = 0;
        for (dx, dy) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
            let (mut x, mut y, mut line) = (square % 8 + dx, square / 8 + dy, 0);
            while self.other & bit(x, y) != 0 {
                (x, y, line) = (x + dx, y + dy, line | bit(x, y));
            }
            flips |= if self.mover & bit(x, y) != 0 { line } else { 0 };
        }
        flips
    }

    fn first_move(self) -> Option<i64> {
        (0..64)
            .find(|&square| (self.mover | self.other) >> square & 1 == 0 && self.flips(square) != 0)
    }

    fn after(self, square: Option<i64>) -> Board {
        let gained = square.map_or(0, |square| self.flips(square) | 1 << square);
        Board { mover: self.other & !gained, other: self.mover | gained }
    }
}
