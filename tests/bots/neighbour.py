"""`hold NAME` keeps sockets and shared memory open; `reach ...` tries what `hold` printed."""

import ctypes
import os
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

LIBC = ctypes.CDLL(None)
LIBC.shmat.restype = ctypes.c_long
IPC_RMID = 0


def hold(name: str) -> None:
    path = f"{tempfile.gettempdir()}/{name}.socket"
    on_disk, abstract = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
    on_disk.bind(path)
    on_disk.listen()
    with suppress(PermissionError):
        abstract.bind(f"\0{name}")
        abstract.listen()
    Path("/dev/shm", name).write_text("secret")
    segment = LIBC.shmget(0, 4096, 0o600)
    assert LIBC.shmat(segment, None, 0) != -1
    LIBC.shmctl(segment, IPC_RMID, None)
    print("holding", name, path, segment, "until killed", file=sys.stderr)
    time.sleep(300)


def connect(address: str) -> None:
    socket.socket(socket.AF_UNIX).connect(address)


def through(link: Callable[[str, str], None], path: str) -> None:
    own = f"{tempfile.gettempdir()}/link{os.getpid()}"
    link(path, own)
    try:
        connect(own)
    finally:
        os.remove(own)


def moved(path: str) -> None:
    own = f"{tempfile.gettempdir()}/moved{os.getpid()}"
    os.rename(path, own)
    try:
        connect(own)
    finally:
        os.rename(own, path)


def attach(segment: int) -> None:
    if LIBC.shmat(segment, None, 0) == -1:
        raise OSError


def reach(name: str, path: str, segment: str) -> None:
    attempts: dict[str, Callable[[], object]] = {
        "socket": lambda: connect(path),
        "symlink": lambda: through(os.symlink, path),
        "hardlink": lambda: through(os.link, path),
        "moved": lambda: moved(path),
        "abstract": lambda: connect(f"\0{name}"),
        "datagram": lambda: socket.socketpair(type=socket.SOCK_DGRAM),
        "raw": lambda: socket.socketpair(type=socket.SOCK_RAW),
        "port": lambda: socket.socket().listen(),
        "posix": lambda: Path("/dev/shm", name).read_text(),
        "segment": lambda: attach(int(segment)),
    }
    for label, attempt in attempts.items():
        try:
            attempt()
            print(label, "allowed", file=sys.stderr)
        except OSError:
            print(label, "denied", file=sys.stderr)


if __name__ == "__main__":
    if sys.argv[1] == "hold":
        hold(sys.argv[2])
    else:
        reach(*sys.argv[2:])
