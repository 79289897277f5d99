//! Starts a program as `posix_spawn` does, but with a step of ours before `exec`.
//!
//! The standard library forks for such a step, and copying the keeper's address space shows in
//! the cost of an instant game. Here the child borrows that space while the keeper waits.

use std::ffi::{CStr, CString, OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;

use rustix::process::{Pid, Resource};

use crate::process::spec::SpawnSpec;
use crate::process::unix;

const STACK_BYTES: usize = 64 << 10;

/// A program with everything allocated that starting it takes.
pub struct PreparedProgram {
    /// Each place where the program may be, in the order of the `PATH`.
    files: Vec<CString>,
    /// The first argument is `sh`, which is skipped unless the file has to be run by a shell.
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    /// The strings that `arguments` and `environment` point to.
    _strings: [Vec<CString>; 2],
    streams: [RawFd; 3],
    address_space: Option<u64>,
    /// The type gives a stack the alignment that it needs.
    stack: Vec<u128>,
}

// SAFETY: the pointers lead only to strings that the value owns, and that never change.
unsafe impl Send for PreparedProgram {}

struct Child<'a> {
    program: &'a mut PreparedProgram,
    confine: &'a dyn Fn() -> io::Result<()>,
    /// Why the child could not become the program.
    failure: Option<io::Error>,
}

impl PreparedProgram {
    /// The program's streams have to stay open until it has been started.
    pub fn new(program: &SpawnSpec) -> io::Result<PreparedProgram> {
        let variables = program.environment.iter();
        let variables =
            variables.map(|(name, value)| [name.as_bytes(), value.as_bytes()].join(&b'='));
        let variables = variables.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let words = ["sh"].iter().chain(&program.arguments).map(|&word| CString::new(word));
        let words = words.collect::<Result<Vec<_>, _>>()?;
        let pointers = |all: &[CString]| {
            all.iter().map(|one| one.as_ptr()).chain([std::ptr::null()]).collect()
        };
        Ok(PreparedProgram {
            files: places_of(program)?,
            arguments: pointers(&words),
            environment: pointers(&variables),
            _strings: [words, variables],
            streams: program.streams.map(|stream| stream.as_raw_fd()),
            address_space: program.address_space,
            stack: Vec::with_capacity(STACK_BYTES / 16),
        })
    }

    /// `confine` runs in the child, where it may only make system calls, and must not allocate.
    pub fn spawn(&mut self, confine: &dyn Fn() -> io::Result<()>) -> io::Result<Pid> {
        let top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
        let mut child = Child { program: self, confine, failure: None };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: with CLONE_VFORK this thread stands still until the child has left our memory, so
        // the stack and `child` are the child's alone for as long as it uses them.
        let id = unsafe { libc::clone(run, top.cast(), flags, (&raw mut child).cast()) };
        let pid = Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error)?;
        match child.failure {
            None => Ok(pid),
            Some(cause) => {
                unix::reap(Some(pid), true);
                Err(cause)
            }
        }
    }
}

fn places_of(program: &SpawnSpec) -> io::Result<Vec<CString>> {
    let search_path = program.environment.get(OsStr::new("PATH"));
    let folders = if program.file.contains('/') {
        OsStr::new("")
    } else {
        search_path.map_or(OsStr::new("/bin:/usr/bin"), OsString::as_os_str)
    };
    let files = std::env::split_paths(folders).map(|folder| folder.join(program.file));
    Ok(files.map(|file| CString::new(file.as_os_str().as_bytes())).collect::<Result<_, _>>()?)
}

extern "C" fn run(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Child`, and does not touch it until we have ended.
    let child = unsafe { &mut *child.cast::<Child>() };
    let Err(cause) = child.become_program();
    child.failure = Some(cause);
    127
}

impl Child<'_> {
    fn become_program(&mut self) -> io::Result<std::convert::Infallible> {
        let PreparedProgram { files, arguments, environment, streams, address_space, .. } =
            self.program;
        for (number, stream) in (0..).zip(*streams) {
            // SAFETY: the child has its own table of descriptors, and replaces only these three.
            if unsafe { libc::dup2(stream, number) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        // Rust ignores this signal, and a program would inherit that.
        // SAFETY: the child has its own table of handlers, and the call takes no pointers.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        if let Some(bytes) = *address_space {
            unix::lower_limit(Resource::As, bytes)?;
        }
        (self.confine)()?;
        let mut failure = libc::ENOENT;
        for file in &*files {
            let mut error = execute(file, &arguments[1..], environment);
            if error == libc::ENOEXEC {
                arguments[1] = file.as_ptr();
                error = execute(c"/bin/sh", arguments, environment);
            }
            match error {
                libc::ENOENT | libc::ENOTDIR => {}
                // A folder on the `PATH` that cannot be entered says nothing about the program.
                libc::EACCES if files.len() > 1 => {}
                _ => {
                    failure = error;
                    break;
                }
            }
        }
        Err(io::Error::from_raw_os_error(failure))
    }
}

/// Returns only on failure, with the error. It uses `execveat` because the filter may send `execve`
/// to the keeper, which is waiting until this call is over.
fn execute(file: &CStr, arguments: &[*const c_char], environment: &[*const c_char]) -> c_int {
    let (arguments, environment) = (arguments.as_ptr(), environment.as_ptr());
    // SAFETY: both lists end with null, and point to strings that the program owns.
    unsafe {
        libc::syscall(libc::SYS_execveat, libc::AT_FDCWD, file.as_ptr(), arguments, environment, 0)
    };
    io::Error::last_os_error().raw_os_error().unwrap_or(libc::EIO)
}
