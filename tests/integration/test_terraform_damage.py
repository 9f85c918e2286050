"""All that a working folder holds beside the state is a cache, which may be damaged in any way."""

import pytest

from tests.support.ansible import run_module
from tests.support.terraform import SIMPLE, actions, both_binaries, write_tree

STACK = {
    "main.tf": 'terraform {\n  backend "local" {}\n}\nmodule "inner" { source = "./inner" }\n',
    "inner/main.tf": SIMPLE,
}


@both_binaries
@pytest.mark.parametrize("junk", [b"", b'{"format": 1, "digest": \xff', bytes(64)])
def test_a_damaged_cache_is_made_again(tmp_path, binary, junk):
    work = tmp_path / "work"
    arguments = {"path": write_tree(tmp_path / "stack", STACK), "work_dir": work, "copy": True, "binary": binary}
    assert actions(run_module("terraform", arguments)) == {"module.inner.terraform_data.cluster": "create"}
    state = (work / "terraform.tfstate").read_bytes()
    cached = [file for file in work.rglob("*") if file.is_file() and file != work / "terraform.tfstate"]
    assert len(cached) >= 6
    for file in cached:
        file.write_bytes(junk)

    assert run_module("terraform", arguments)["changed"] is False
    assert (work / "terraform.tfstate").read_bytes() == state


@both_binaries
@pytest.mark.parametrize("keep", [0, 100])
def test_a_damaged_state_is_never_taken_for_an_empty_one(tmp_path, binary, keep):
    arguments = {"path": write_tree(tmp_path / "stack", STACK), "work_dir": tmp_path / "work", "binary": binary}
    run_module("terraform", arguments)
    state = tmp_path / "work/terraform.tfstate"
    state.write_bytes(cut := state.read_bytes()[:keep])
    state.with_name(".terraform.tfstate.lock.info").write_text("{}")

    assert "state" in run_module("terraform", arguments, fails=True)["msg"]
    assert state.read_bytes() == cut
