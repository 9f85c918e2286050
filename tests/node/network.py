"""The node's private network: a link to a client in a namespace of its own, and names for Services."""

import http.client
import os
import socket
import struct
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

NODE = "192.0.2.1"
POOL = "192.0.2.100-192.0.2.109"


def require_isolation():
    """What follows changes mounts and firewall rules, which must never be those of the machine."""
    alone = [name for _index, name in socket.if_nameindex() if not name.startswith(("tunl", "sit", "ip6tnl"))] == ["lo"]
    assert alone and os.getppid() == 1, "Run these tests with `make test-node`, which gives them their own namespaces."


def build():
    """There is no default route. The client is on the node's link, so it finds a pool's address only by ARP."""
    for line in (
        "link set lo up",
        "netns add client",
        "link add lan type veth peer name lan netns client",
        f"address add {NODE}/24 dev lan",
        "link set lan up",
        "route add 10.96.0.0/16 dev lan",
        "-n client address add 192.0.2.2/24 dev lan",
        "-n client link set lan up",
    ):
        subprocess.run(["ip", *line.split()], check=True)


def _client_socket():
    with Path("/run/netns/client").open() as namespace:
        os.setns(namespace, os.CLONE_NEWNET)
    return socket.socket()


def fetch(address, port, host, *, tls=None):
    """The status and the text of a GET from the client, or 0 and the error."""
    # Only that thread changes its namespace, and the socket stays in the one in which it was made.
    with ThreadPoolExecutor(1) as thread, thread.submit(_client_socket).result() as plain:
        connection = http.client.HTTPConnection(host)
        try:
            plain.settimeout(10)
            plain.connect((address, port))
            connection.sock = tls.wrap_socket(plain, server_hostname=host) if tls else plain
            connection.request("GET", "/")
            response = connection.getresponse()
            return response.status, response.read().decode()
        except (OSError, http.client.HTTPException) as error:
            return 0, str(error)
        finally:
            connection.close()


def _answer(query, cluster):
    labels, position = [], 12
    while length := query[position]:
        labels.append(query[position + 1 : position + 1 + length].decode())
        position += 1 + length
    question, record = query[12 : position + 5], b""
    service = labels[2:] == ["svc", "cluster", "local"] and cluster.get("service", labels[0], labels[1])
    if service and question[-4:-2] == b"\0\1":
        record = struct.pack("!HHHIH", 0xC00C, 1, 1, 5, 4) + socket.inet_aton(service["spec"]["clusterIP"])
    found, no_such_name = 0x8580, 0x8583
    return query[:2] + struct.pack("!5H", found if service else no_such_name, 1, bool(record), 0, 0) + question + record


def serve_names(cluster):
    """Stand in for the cluster's DNS, of which there is no image: A records for Services, and nothing else."""
    server = socket.socket(type=socket.SOCK_DGRAM)
    server.bind((NODE, 53))

    def serve():
        while True:
            query, asker = server.recvfrom(512)
            server.sendto(_answer(query, cluster), asker)

    threading.Thread(target=serve, daemon=True).start()
