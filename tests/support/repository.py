"""A chart repository on loopback."""

import contextlib
import functools
import http.server
import subprocess
import threading

from tests.support.ansible import environment


@contextlib.contextmanager
def repository(folder):
    """Serves `folder` as a chart repository. Yields its URL and the list of the paths that were asked for."""
    requests = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_arguments):
            requests.append(self.path)

    subprocess.run(["helm", "repo", "index", folder], env=environment(), check=True)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()
