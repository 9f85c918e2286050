"""Hostile input is refused, within 1 GB of address space and 20 s of processor time."""

import io
import json
import subprocess
import sys
import tarfile

import pytest

from tests.support.addons import write_chart
from tests.support.ansible import ROOT, environment


def huge_file(path):
    with path.open("wb") as stream:
        stream.truncate(8 << 30)


def alias_bomb(path):
    path.write_text("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(40)))


def deep_yaml(path):
    path.write_text("".join(f"{' ' * level}a:\n" for level in range(5000)))


def deep_json(path):
    path.write_text('{"a":' * 1_000_000)


def packed_zeros(path):
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for number in range(20):
            member = tarfile.TarInfo(f"app/zeros-{number}")
            member.size = 60 << 20
            archive.addfile(member, io.BytesIO(bytes(member.size)))


@pytest.mark.parametrize(
    ("make", "option", "words"),
    [
        (huge_file, "values_files", "larger than the limit of 64 MiB"),
        (alias_bomb, "values_files", "aliases expand to more than the limit"),
        (deep_yaml, "values_files", "nesting"),
        (deep_json, "values_files", "nesting"),
        (huge_file, "kubeconfig", "larger than the limit of 64 MiB"),
        (packed_zeros, "chart", "unpacks to more than the limit"),
    ],
)
def test_refusal(tmp_path, make, option, words):
    make(tmp_path / "input")
    arguments = {"name": "app", "chart": str(write_chart(tmp_path / "app")), option: str(tmp_path / "input")}

    done = subprocess.run(
        ["prlimit", f"--as={1 << 30}", "--cpu=20", sys.executable, "-m", "plugins.modules.helm_render"],
        input=json.dumps({"ANSIBLE_MODULE_ARGS": arguments}),
        capture_output=True,
        text=True,
        cwd=ROOT,
        env=environment(),
        check=False,
    )

    assert words in json.loads(done.stdout)["msg"]
