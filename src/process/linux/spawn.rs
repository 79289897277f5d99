//! Starts a program as `posix_spawn` does, but with a step of ours before `exec`.
//!
//! The standard library forks for such a step, and copying the keeper's address space shows in
//! the cost of an instant game. Here the child borrows that space while the keeper waits.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;

use rustix::process::{Pid, Resource, setpgid};

use crate::process::program::Program;
use crate::process::unix;

/// `execvpe` also puts a copy of the list of arguments there.
const STACK_BYTES: usize = 64 << 10;

struct Child<'a> {
    program: &'a Program<'a>,
    file: CString,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    confine: &'a dyn Fn() -> io::Result<()>,
    /// Why it could not become the program.
    failure: Option<io::Error>,
}

/// `confine` runs in the child, where it may only make system calls, and must not allocate.
pub fn spawn(program: &Program, confine: &dyn Fn() -> io::Result<()>) -> io::Result<Pid> {
    let variables = program.environment.iter();
    let variables = variables.map(|(name, value)| [name.as_bytes(), value.as_bytes()].join(&b'='));
    let variables = variables.map(CString::new).collect::<Result<Vec<_>, _>>()?;
    let words = program.arguments.iter().map(|&word| CString::new(word));
    let words = words.collect::<Result<Vec<_>, _>>()?;
    let pointers =
        |all: &[CString]| all.iter().map(|one| one.as_ptr()).chain([std::ptr::null()]).collect();
    let mut child = Child {
        program,
        file: CString::new(program.file)?,
        arguments: pointers(&words),
        environment: pointers(&variables),
        confine,
        failure: None,
    };
    // The type gives a stack the alignment that it needs.
    let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / 16 + words.len());
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end;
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

extern "C" fn run(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Child`, and does not touch it until we have ended.
    let child = unsafe { &mut *child.cast::<Child>() };
    let Err(cause) = child.become_program();
    child.failure = Some(cause);
    127
}

impl Child<'_> {
    fn become_program(&self) -> io::Result<std::convert::Infallible> {
        for (number, stream) in (0..).zip(self.program.streams) {
            // SAFETY: the child has its own table of descriptors, and replaces only these three.
            if unsafe { libc::dup2(stream.as_raw_fd(), number) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        setpgid(None, None)?;
        // Rust ignores this signal, and a program would inherit that.
        // SAFETY: the child has its own table of handlers, and the call takes no pointers.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        if let Some(bytes) = self.program.address_space {
            unix::lower_limit(Resource::As, bytes)?;
        }
        (self.confine)()?;
        let (arguments, environment) = (self.arguments.as_ptr(), self.environment.as_ptr());
        // SAFETY: both lists end with null, and point to strings that `spawn` keeps alive.
        unsafe { libc::execvpe(self.file.as_ptr(), arguments, environment) };
        Err(io::Error::last_os_error())
    }
}
