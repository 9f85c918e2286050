"""A real disk that fills up. These tests mount one, so `make test-hardening` gives them a mount namespace."""

import contextlib
import json
import subprocess
from pathlib import Path

import pytest

from plugins.module_utils._base.errors import SlipwayError
from plugins.module_utils._terraform.program import Program
from plugins.module_utils._terraform.rescue import refuse_unsaved_state, rescue
from plugins.module_utils._terraform.transcript import Transcript
from tests.support.addons import config_map, write_chart
from tests.support.ansible import run_module
from tests.support.terraform import actions, both_binaries, snapshot, write_tree

STACK = """
variable "machines" {}
variable "ballast" { default = "/dev/null" }
resource "terraform_data" "machine" {
  count = var.machines
  input = join("", [for number in range(200) : sha512("${count.index}-${number}")])
  provisioner "local-exec" { command = "head -c 100M /dev/zero > ${var.ballast} || true" }
}
"""


@contextlib.contextmanager
def mounted(folder, size):
    subprocess.run(["mount", "--types=tmpfs", f"--options=size={size}", "small", folder], check=True)
    yield folder
    subprocess.run(["umount", folder], check=True)


@pytest.fixture
def disk(temporary):
    """The machine's own /dev/shm may be of any size, so the tests bring one."""
    with mounted("/dev/shm", "64m"), mounted(temporary, "32m"):
        yield temporary


def fill(disk, *, leaving=0):
    with (disk / "ballast").open("wb", buffering=0) as ballast:
        with contextlib.suppress(OSError):
            while True:
                ballast.write(bytes(65536))
        ballast.truncate(ballast.tell() - leaving)


@pytest.fixture
def terraform(disk):
    """Runs a stack whose source, state and temporary files are all on the small disk."""
    stack = {"path": write_tree(disk / "stack", {"main.tf": STACK}), "work_dir": disk / "work"}

    def run(binary="tofu", fails=False, **variables):
        arguments = {**stack, "binary": binary, "variables": variables}
        return run_module("terraform", arguments, env={"TMPDIR": disk}, fails=fails)

    return run


@both_binaries
def test_a_disk_that_fills_during_an_apply_loses_no_resource(terraform, disk, binary):
    terraform(binary, machines=1)

    result = terraform(binary, machines=2, ballast=str(disk / "ballast"), fails=True)

    rescued = Path(result["errored_state"])
    assert len(json.loads(rescued.read_text())["resources"][0]["instances"]) == 2
    assert (str(rescued) in result["msg"], rescued.stat().st_mode & 0o777) == (True, 0o600)
    (disk / "ballast").unlink()
    assert "Resources would be made twice" in terraform(binary, machines=2, fails=True)["msg"]
    rescued.replace(disk / "work/terraform.tfstate")
    assert actions(terraform(binary, machines=2)) == {}


def test_a_state_for_which_no_room_is_left_is_kept_on_another_disk(disk, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    program = Program(command=["tofu"], label="a", cwd=disk, env={}, scratch=disk, state_file=disk / "state")
    fill(disk)

    file, hint = rescue(program, Transcript(dumped_state={"serial": 7}), run_dir=disk, folder=disk, lock_flag="")

    assert (Path(file).parent.parent, Path(file).read_text(), file in hint) == (tmp_path, '{"serial": 7}', True)
    with pytest.raises(SlipwayError, match="made twice"):
        refuse_unsaved_state(disk)


@pytest.mark.parametrize("leaving", [0, 8192, 4 << 20])
def test_nothing_is_applied_on_a_disk_that_is_nearly_full(terraform, disk, leaving):
    terraform(machines=1)
    state = (disk / "work/terraform.tfstate").read_bytes()
    fill(disk, leaving=leaving)

    assert "no space left on device" in terraform(machines=2, fails=True)["msg"].lower()

    assert (disk / "work/terraform.tfstate").read_bytes() == state
    (disk / "ballast").unlink()
    assert actions(terraform(machines=2)) == {"terraform_data.machine[1]": "create"}


def test_a_mirror_and_a_render_stay_whole(disk, tmp_path):
    def mirror(version, **options):
        write_chart(tmp_path / "repo/app", config_map("app", version=version), version=version)
        addon = {"name": "app", "repo": tmp_path / "repo", "chart": "app"}
        return run_module("chart_mirror", {"addons": [addon], "dest": disk / "mirror"}, **options)

    def render(**options):
        arguments = {"name": "app", "chart": tmp_path / "repo/app", "dest": disk / "mirror/app.yml"}
        return run_module("helm_render", arguments, **options)

    mirror("1.0.0")
    render()
    before = snapshot(disk / "mirror")
    fill(disk)

    assert "No space left on device" in mirror("2.0.0", fails=True)["msg"]
    assert "No space left on device" in render(fails=True)["msg"]
    assert snapshot(disk / "mirror") == before
