"""Does what ordinary Python bots do, and fails if any of it does not work."""

import asyncio
import mmap
import multiprocessing
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import shared_memory
from pathlib import Path


def pools() -> None:
    for method in ["fork", "forkserver", "spawn"]:
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2]


def manager() -> None:
    with multiprocessing.Manager() as server:
        table = server.dict({1: 2})
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(table.get, [1] * 8)) == [2] * 8


def temporary_files() -> None:
    for parent in [None, "/tmp", "/dev/shm"]:
        with tempfile.TemporaryFile(dir=parent) as nameless:
            nameless.write(b"a")
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            first, second = Path(folder, "first"), Path(folder, "inner", "second")
            first.write_text("book")
            second.parent.mkdir()
            first.rename(second)
            shutil.copyfile(second, first)
            assert first.read_text() == "book" and second.stat().st_size == 4
            assert sorted(os.listdir(folder)) == ["first", "inner"]
        assert not os.path.exists(folder)


def shared_tables() -> None:
    named = shared_memory.SharedMemory(create=True, size=4096)
    again = shared_memory.SharedMemory(named.name)
    descriptor = os.memfd_create("table")
    os.ftruncate(descriptor, 4096)
    anonymous, in_memfd = mmap.mmap(-1, 4096), mmap.mmap(descriptor, 4096)
    if os.fork() == 0:
        named.buf[0] = anonymous[0] = in_memfd[0] = 7
        os._exit(0)
    os.wait()
    assert [again.buf[0], anonymous[0], in_memfd[0]] == [7, 7, 7]
    again.close()
    named.close()
    named.unlink()


async def events() -> None:
    async def greet(_: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.write(b"hello")
        writer.close()

    with tempfile.TemporaryDirectory() as folder:
        async with await asyncio.start_unix_server(greet, f"{folder}/socket"):
            reader, writer = await asyncio.open_unix_connection(f"{folder}/socket")
            assert await reader.read() == b"hello"
            writer.close()
    child = await asyncio.create_subprocess_exec("echo", stdout=subprocess.PIPE)
    assert (await child.communicate())[0] == b"\n"


if __name__ == "__main__":
    shared_tables()
    pools()
    manager()
    temporary_files()
    asyncio.run(events())
    socket.socketpair(type=socket.SOCK_SEQPACKET)
    os.nice(1)
    print("all done", file=sys.stderr)
