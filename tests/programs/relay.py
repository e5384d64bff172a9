"""A local X display that passes bytes on to another, but no file descriptors, as a forwarded socket does."""

import socket
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress


def _address(display: str) -> str:
    return "\0/tmp/.X11-unix/X" + display.removeprefix(":")


def _copy(source: socket.socket, destination: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            destination.sendall(data)
        destination.shutdown(socket.SHUT_WR)


@contextmanager
def relayed(display: str) -> Iterator[str]:
    """Yields the name of the new display."""
    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with socket.socket(socket.AF_UNIX) as server:
                server.connect(_address(display))
                threading.Thread(target=_copy, args=(self.request, server), daemon=True).start()
                _copy(server, self.request)

    name = f":{1000 + int(display.removeprefix(':'))}"  # As unique as the number that the server chose.
    with socketserver.ThreadingUnixStreamServer(_address(name), Handler) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, args=(0.05,)).start()
        try:
            yield name
        finally:
            relay.shutdown()
