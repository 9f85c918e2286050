"""Real control planes for tests, made by the sandbox program."""

import base64
import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from roles.sandbox.files.sandbox import credentials
from roles.sandbox.files.sandbox.home import Home
from tests.support.ansible import ROOT, environment

SANDBOX = ROOT / "roles/sandbox/files/sandbox"


def sandbox(command, folder, *flags, env=None, python=sys.executable, fails=False):
    """Run the sandbox program. Returns its JSON, or its message if it `fails`."""
    done = subprocess.run(
        [python, SANDBOX, command, "--dir", folder, *flags],
        capture_output=True,
        text=True,
        env=environment(**(env or {})),
        timeout=600,
        check=False,
    )
    assert (done.returncode != 0) == fails, done.stdout + done.stderr
    return done.stderr if fails else json.loads(done.stdout)


def eventually(probe, *, timeout=120):
    """The first true result of `probe`."""
    end = time.monotonic() + timeout
    while not (result := probe()):
        assert time.monotonic() < end, f"still {result!r} after {timeout} s"
        time.sleep(0.3)
    return result


class Cluster:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.kubeconfig = self.folder / "kubeconfig"

    def kubectl(self, *args, stdin=None, check=True):
        """What kubectl printed. With `check=False`, a failure's message follows it."""
        done = subprocess.run(
            ["kubectl", "--kubeconfig", self.kubeconfig, "--cache-dir", self.folder / "kubectl", *args],
            input=stdin or "",
            capture_output=True,
            text=True,
            env=environment(),
            timeout=600,
            check=False,
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout + done.stderr if done.returncode else done.stdout

    def get(self, kind, name=None, namespace=None):
        """An object with its managedFields, or None. Without a name, a List: of all namespaces unless one is given."""
        scope = ["--namespace", namespace] if namespace else [] if name else ["--all-namespaces"]
        which = [name, "--ignore-not-found"] if name else []
        text = self.kubectl("get", kind, *which, *scope, "--output=json", "--show-managed-fields", check=False)
        if not text or "doesn't have a resource type" in text[:100]:
            return None
        assert text.startswith("{"), text
        return json.loads(text)

    def apply(self, *objects):
        """Server-side apply, as the field manager "test"."""
        text = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
        self.kubectl("apply", "--server-side", "--force-conflicts", "--field-manager=test", "-f", "-", stdin=text)

    def writes(self, user=credentials.ADMIN):
        """Every mutating request without dryRun that `user` has sent, refused ones included, oldest first."""
        requests = {}
        for log in sorted((self.folder / "audit").glob("audit*.log")):
            # The last piece is empty, or a line that is still being written.
            for event in map(json.loads, log.read_text().split("\n")[:-1]):
                if event["user"].get("username") == user and "dryRun=" not in event["requestURI"]:
                    target = event.get("objectRef", {})
                    requests[event["auditID"]] = {
                        "verb": event["verb"],
                        **{key: target.get(key) for key in ("resource", "subresource", "namespace")},
                        "name": target.get("name"),
                        "uri": event["requestURI"],
                    }
        return list(requests.values())

    def kubeconfig_for(self, user):
        """The kubeconfig, with a client certificate, of a user who has no rights until a test binds some."""
        home = Home(self.folder)
        certificate, key = (base64.b64encode(text).decode() for text in credentials.issue(home, user))
        proof = {"client-certificate-data": certificate, "client-key-data": key}
        path = self.folder / f"{user}.kubeconfig"
        path.write_text(credentials.kubeconfig(home, home.read().port, user, proof))
        return path

    def allows(self, user, *action):
        """A new binding takes a moment to reach the server's authorizer."""
        return self.kubectl("auth", "can-i", f"--as={user}", *action, check=False).startswith("yes")

    def restart_apiserver(self):
        """Kill the API server, and return when a new one is ready."""
        process = Home(self.folder).read().processes["kube-apiserver"]
        os.kill(process.pid, signal.SIGKILL)
        eventually(lambda: not process.alive)
        sandbox("up", self.folder)


@contextlib.contextmanager
def start_cluster(folder, *, nodes=True, webhooks=False):
    """A sandbox in a new subfolder of `folder`. Without `nodes`, no controller and no simulator runs."""
    home = Path(folder) / "sandbox"
    flags = ["--mode", "full" if nodes else "api", "--owner", str(os.getpid()), *(["--webhooks"] if webhooks else [])]
    try:
        sandbox("up", home, *flags)
        yield Cluster(home)
    finally:
        sandbox("down", home)
