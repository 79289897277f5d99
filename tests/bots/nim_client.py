"""A Nim client that takes one stone at a time. Like the course's, it reads each message once."""

import json
import socket
import sys
from collections.abc import Callable

SERVER = ("127.0.0.1", 9000)


def report(label: str, attempt: Callable[[socket.socket], object]) -> None:
    """Says whether isolation refuses a use of a socket that a client has no need of."""
    with socket.socket() as spare:
        try:
            attempt(spare)
        except PermissionError:
            print(f"{label}: denied", flush=True)


def main() -> None:
    report("listen", lambda spare: spare.bind(("127.0.0.1", 0)))
    report("fast open", lambda spare: spare.sendto(b"", socket.MSG_FASTOPEN, SERVER))
    order = 0 if "--first" in sys.argv else 1
    with socket.create_connection(("localhost", SERVER[1]), timeout=600) as server:
        server.sendall(json.dumps({"name": "sample", "order": order}).encode())
        assert json.loads(server.recv(1024))["init_stones"] > 0
        mover = 0
        while True:
            if mover == order:
                server.sendall(json.dumps({"num_stones": 1, "reset": False}).encode())
            if json.loads(server.recv(1024))["finished"]:
                return
            mover = 1 - mover


main()
