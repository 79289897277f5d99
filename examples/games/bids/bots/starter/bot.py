"""Connects to the port that is its argument, and always bids its second lowest card."""

import socket
import sys

with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as server:
    for line in server.makefile():
        words = line.split()
        if words[0] == "bid":
            server.sendall(f"{words[2:4][-1]}\n".encode())
