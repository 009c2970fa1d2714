"""A reverse proxy on this machine, for the app that a test has started."""

import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace


@contextmanager
def running_proxy(prefix):
    """Passes requests, less `prefix`, and WebSockets to whatever its `server` is set to."""
    proxy = SimpleNamespace(server=None)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.socket() as app:
                app.connect(("127.0.0.1", proxy.server.port))
                start = self.request.recv(65_536)
                start = re.sub(rb"^(\w+ )%s/?" % prefix.encode(), rb"\1/", start, count=1)
                # One request a connection, so that each first line is seen.
                app.sendall(start.replace(b"Connection: keep-alive", b"Connection: close", 1))
                threading.Thread(target=_pass_on, args=(self.request, app), daemon=True).start()
                _pass_on(app, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as listener:
        listener.daemon_threads = True
        proxy.address = f"http://127.0.0.1:{listener.server_address[1]}"
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            listener.shutdown()


def _pass_on(source, target):
    with suppress(OSError):
        while data := source.recv(65_536):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)
