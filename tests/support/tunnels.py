"""The proxies that a kubeconfig can name. Whichever host they are asked for, they lead to its port on loopback."""

import contextlib
import select
import socket
import socketserver
import threading


def http_connect(near):
    head = near.recv(65536).decode()
    return head, int(head.split()[1].rpartition(":")[2]), b"HTTP/1.1 200 OK\r\n\r\n"


def socks5(near):
    """Insists on a login, and on a host's name rather than its address."""

    def read(count):
        return near.recv(count, socket.MSG_WAITALL)

    def text():
        return read(read(1)[0]).decode()

    read(read(2)[1])
    near.sendall(b"\5\2")
    read(1)
    login = f"{text()}:{text()}"
    near.sendall(b"\1\0")
    assert read(4) == b"\5\1\0\3"
    return f"{login}@{text()}", int.from_bytes(read(2)), b"\5\0\0\1" + bytes(6)


@contextlib.contextmanager
def tunnel(handshake, seen):
    """Gives the proxy's address. What each client asked for is added to `seen`."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            asked, port, answer = handshake(self.request)
            seen.append(asked)
            with socket.create_connection(("127.0.0.1", port)) as far:
                self.request.sendall(answer)
                while data := (ready := select.select([self.request, far], [], [])[0][0]).recv(65536):
                    (far if ready is self.request else self.request).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads, server.block_on_close = True, False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()
