"""An HTTPS proxy on loopback, which joins every tunnel to one local port."""

import contextlib
import selectors
import socket
import socketserver
import threading


class Tunnel(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = port
        self.heads = []
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.05,)).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.heads.append(self.request.recv(65536).decode())
        with (
            contextlib.suppress(OSError),
            socket.create_connection(("127.0.0.1", self.server.port)) as onward,
            selectors.DefaultSelector() as selector,
        ):
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            selector.register(self.request, selectors.EVENT_READ, onward)
            selector.register(onward, selectors.EVENT_READ, self.request)
            while True:
                for ready, _ in selector.select():
                    if not (data := ready.fileobj.recv(65536)):
                        return
                    ready.data.sendall(data)
