"""Running a playbook with -vvv --diff, and searching all that it shows, starts or leaves for secrets."""

import base64
import contextlib
import hashlib
import json
import shlex
import shutil
import tempfile
from pathlib import Path

from tests.support.ansible import ROOT, run_command
from tests.support.runs import write

_STRACE = ("strace", "--follow-forks", "--seccomp-bpf", "--trace=execve", "--signal=none", "--string-limit=1000000")
# What Slipway keeps on purpose, within slipway_dir.
_KEPT = (
    "*/kubeconfig",
    "**/terraform.tfstate*",
    "*/acs-engine/**/*",
    "*/kops/cluster.yaml",
    "*/kops/generated/**/*",
    "*/kops/cluster/stack/**/*",
)
_MARKERS = {}


def marker(name):
    """The secret for the input of this name, which every sweep looks for. It has the 32 bytes of an AES key."""
    text = "marker" + hashlib.sha256(name.encode()).hexdigest()[:26]
    _MARKERS[text] = name
    return text


def renewable(name):
    """A template that gives another secret once the variable `renewed` is true."""
    return f"{{{{ '{marker(f'{name}, renewed')}' if renewed | default(false) else '{marker(name)}' }}}}"


def spellings(secret):
    """As it is, and as base64 at each of the three offsets at which it can lie within longer text."""
    encoded = (base64.b64encode(b"#" * offset + secret.encode()).decode() for offset in range(3))
    return [secret, *(text[4:-4] for text in encoded)]


def _files(*folders):
    return {path: path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*") if path.is_file()}


class Sweep:
    """`folder` holds inventory.yml and the other inputs. Whatever a run writes there is searched."""

    def __init__(self, folder, own):
        self.folder, self.state, self.env = folder, folder / ".slipway", {}
        #: Each playbook that was run, and whether it failed.
        self.outcomes = set()
        self._own, self._secrets = own, {}
        self._password = write(own / "vault", "open sesame")

    def watch(self, name, secret):
        """Look for a secret that cannot be a marker. Of a PEM key, one line stands for the whole."""
        self._secrets[secret.splitlines()[1] if secret.startswith("-----") else secret] = name

    def vaulted(self, name, content):
        """The path of a new file that Ansible Vault has encrypted."""
        path = write(self.folder / name, content)
        run_command("ansible-vault", "encrypt", path, "--vault-password-file", self._password, cwd=self.folder)
        return str(path)

    def leaks(self, text, where):
        places = {
            name: place
            for secret, name in {**_MARKERS, **self._secrets}.items()
            for spelling in spellings(secret)
            if (place := text.find(spelling)) >= 0
        }
        return [f"{name} is in {where}: {text[max(0, at - 200) : at + 80]!r}" for name, at in places.items()]

    def run(self, playbook, *flags, fails=False, runner=True, env=None, **variables):
        """The output of a playbook, named or given as a path, that leaked nothing."""
        path = playbook if isinstance(playbook, Path) else ROOT / f"playbooks/{playbook}.yml"
        job, trace, temporary = (self._own / name for name in ("job", "trace", "t"))
        for folder in (job, temporary):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        defaults = {"slipway_report_dir": self.folder / "reports", "provision_allow_local_state": True}
        extra = write(self._own / "extra.json", {**defaults, **variables})
        flags = ["-vvv", "--diff", "-i", self.folder / "inventory.yml", "-e", f"@{extra}", *flags]
        flags += ["--vault-password-file", self._password]
        argv = ["ansible-playbook", path, *flags]
        if runner:
            write(job / "env/cmdline", shlex.join(map(str, flags)))
            argv = ["ansible-runner", "run", job, "--project-dir", self.folder, "-p", path]
        places = dict.fromkeys(("TMPDIR", "ANSIBLE_REMOTE_TMP", "ANSIBLE_LOCAL_TEMP"), temporary)
        env = {**places, "HOME": self.folder / "home", **self.env, **(env or {})}
        before = _files(self.folder)
        output = run_command(*_STRACE, "-o", trace, *argv, cwd=self.folder, env=env, fails=fails).output

        assert "PLAY RECAP" in output and "This is a bug" not in output, output
        assert "ansible-playbook" in trace.read_text()
        assert not runner or list(job.glob("artifacts/*/job_events/*.json"))
        found = self.leaks(output, "the output") + self.leaks(trace.read_text(), "an argument list")
        # An archive, such as a saved plan, would hide a marker. So no temporary file at all may stay.
        found += [f"{file} was left" for file in _files(temporary)]
        # ansible-runner itself saves its environment, as `command`.
        kept = {*job.glob("artifacts/*/command"), *(file for pattern in _KEPT for file in self.state.glob(pattern))}
        for file, written in _files(self.folder, job).items():
            if before.get(file) != written and (file not in kept or file.stat().st_mode & 0o077):
                found += self.leaks(file.read_text(errors="replace"), file)
        assert not found, f"{playbook} leaked:\n" + "\n".join(found)
        self.outcomes.add((playbook, fails))
        return output


@contextlib.contextmanager
def start_sweep(folder):
    # Ansible puts a socket in TMPDIR, and pytest's own folders are too deep for a socket's path.
    with tempfile.TemporaryDirectory() as own:
        (folder / "home").mkdir(parents=True)
        yield Sweep(folder, Path(own))


def login_of(kubeconfig):
    return json.loads(kubeconfig.read_text())["users"][0]["user"]


def failure_of(output, host):
    """What Ansible printed for the task that failed on this host."""
    _before, start, rest = output.replace("\r", "").partition(f"fatal: [{host}]: FAILED!")
    assert start, output
    return rest.partition("\n}\n")[0]
