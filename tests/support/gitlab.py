"""A loopback server with the rules of GitLab's API for Terraform state."""

import base64
import contextlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "glpat-marker-0123456789"
_ROUTE = re.compile(r"/api/v4/projects/([^/]+)/terraform/state/([^/]+)(/lock)?")
_LOCK_FIELDS = {"ID", "Operation", "Info", "Who", "Version", "Created", "Path"}


class GitLab(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        #: Both by (project, name).
        self.states, self.locks = {}, {}
        #: The method and path of each request that is not a GET.
        self.writes = []
        #: How many of the next uploads are answered with 403.
        self.refuse_uploads = 0

    def resources(self, project, name):
        return {item["name"]: item["instances"][0] for item in json.loads(self.states[project, name])["resources"]}

    def answer(self, method, key, is_lock, query, body):
        held = self.locks.get(key)
        if is_lock and method == "POST":
            wanted = json.loads(body)
            if not set(wanted) >= _LOCK_FIELDS:
                return 400, b""
            if held:
                return 409, json.dumps({**wanted, **{name: held[name] for name in ("ID", "Who", "Created")}}).encode()
            self.locks[key] = wanted
            return 200, b""
        if is_lock and method == "DELETE":
            given = json.loads(body or "{}").get("ID")
            if held and given and given != held["ID"]:
                return 409, b""
            self.locks.pop(key, None)
            return 200, b""
        if method == "GET" and not is_lock:
            return (200, self.states[key]) if key in self.states else (404, b"")
        if method != "POST":
            return 405, b""
        if self.refuse_uploads:
            self.refuse_uploads -= 1
            return 403, b""
        if held and query.get("ID") != [held["ID"]]:
            return 409, b""
        self.states[key] = body
        return 200, b""


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        if self.command != "GET":
            self.server.writes.append((self.command, url.path))
        if login.partition(":")[2] != TOKEN:
            code, reply = 401, b""
        elif route := _ROUTE.fullmatch(url.path):
            code, reply = self.server.answer(self.command, (route[1], route[2]), route[3], parse_qs(url.query), body)
        else:
            code, reply = 404, b""
        self.send_response(code)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_DELETE = respond

    def log_message(self, *_arguments):
        pass


@contextlib.contextmanager
def gitlab_server():
    with GitLab() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
