"""The terraform module on a server with GitLab's rules: logins, locks, interrupts and failed uploads."""

import json
import os
import signal
import subprocess

import pytest

from tests.support.ansible import environment, finish_module, run_playbook, start_module
from tests.support.cluster import eventually
from tests.support.gitlab import TOKEN, gitlab_server
from tests.support.terraform import SIMPLE, both_binaries, files_holding, snapshot, write_tree

KEY = ("team%2Flab", "dev")
HOLDER = {"ID": "0a1b2c3d-lock", "Who": "runner@job-7", "Created": "2031-02-03T04:05:06Z"}
HTTP = 'terraform {\n  backend "http" {}\n}\n'


def slow(tmp_path):
    return f"""
resource "terraform_data" "slow" {{
  input = terraform_data.cluster.id
  provisioner "local-exec" {{ command = "touch {tmp_path}/started; exec sleep 600" }}
}}
"""


@pytest.fixture
def gitlab():
    with gitlab_server() as server:
        yield server


@pytest.fixture
def start(tmp_path, gitlab):
    def start(*, check=False, env=None, **arguments):
        defaults = {
            "path": tmp_path / "stack",
            "work_dir": tmp_path / "work",
            "gitlab": {"project": "team/lab", "state": "dev", "url": gitlab.url},
        }
        env = {"GITLAB_TOKEN": TOKEN, "TMPDIR": tmp_path / "tmp", **(env or {})}
        return start_module("terraform", {**defaults, **arguments}, check=check, env=env)

    write_tree(tmp_path, {"stack/main.tf": SIMPLE})
    (tmp_path / "tmp").mkdir()
    return start


@pytest.fixture
def run(start):
    return lambda *, fails=False, **arguments: finish_module(start(**arguments), fails=fails)


@both_binaries
def test_gitlab_takes_a_project_and_a_name_and_leaves_no_token(run, gitlab, tmp_path, binary):
    assert run(binary=binary, check=True)["changed"] and not gitlab.writes
    assert run(binary=binary)["changed"] and set(gitlab.resources(*KEY)) == {"cluster"} and not gitlab.locks
    assert not files_holding(tmp_path, TOKEN) and not list(tmp_path.glob("work/terraform.tfstate"))

    job = {
        "GITLAB_TOKEN": "",
        "CI_JOB_TOKEN": TOKEN,
        "CI": "true",
        "CI_API_V4_URL": f"{gitlab.url}/api/v4",
        "CI_PROJECT_ID": "team/lab",
    }
    empty_disk = {"work_dir": tmp_path / "job", "gitlab": {"state": "dev"}, "env": job, "binary": binary}
    assert not run(**empty_disk, allow_local_state=False)["changed"]
    assert run(**empty_disk, path=None, state="outputs")["outputs"] == {"size": "small"}


@both_binaries
def test_another_states_outputs_are_read_without_its_providers(run, gitlab, binary):
    provider = 'provider["registry.terraform.io/hashicorp/aws"]'
    vpc = {"mode": "managed", "type": "aws_vpc", "name": "a", "provider": provider, "instances": [{"attributes": {}}]}
    outputs = {"vpc": {"value": "vpc-1", "type": "string"}}
    state = {"version": 4, "serial": 1, "lineage": "x", "outputs": outputs, "resources": [vpc]}
    gitlab.states[KEY] = json.dumps(state).encode()
    assert run(binary=binary, path=None, state="outputs")["outputs"] == {"vpc": "vpc-1"} and not gitlab.writes


def test_a_missing_or_wrong_token_is_named(run):
    assert "Export GITLAB_TOKEN" in run(env={"GITLAB_TOKEN": ""}, fails=True)["msg"]
    message = run(env={"GITLAB_TOKEN": "wrong-marker"}, fails=True)["msg"]
    assert "requires auth" in message and "wrong-marker" not in message


@both_binaries
def test_backend_settings_and_the_terraform_credential_of_awx(run, gitlab, tmp_path, binary):
    address = f"{gitlab.url}/api/v4/projects/7/terraform/state"
    write_tree(tmp_path, {"stack/backend.tf": HTTP, "credential": f'address = "{address}/from-awx"\n'})
    given = {"binary": binary, "gitlab": None, "env": {"TF_BACKEND_CONFIG_FILE": tmp_path / "credential"}}
    login = {"username": "me", "password": TOKEN}
    run(**given, backend=login)
    assert list(gitlab.states) == [("7", "from-awx")] and not files_holding(tmp_path, TOKEN)
    moved = run(**given, backend={**login, "address": f"{address}/typo"}, fails=True)
    assert "state/from-awx, which tracks resources" in moved["msg"] and "-e provision_switch_state=true" in moved["msg"]


def test_local_state_is_not_left_behind_for_a_backend(run, gitlab):
    run(gitlab=None)
    assert "work/terraform.tfstate tracks resources" in run(fails=True)["msg"]
    assert not gitlab.writes


@both_binaries
def test_a_held_lock_is_named_and_released_by_its_id_only(run, gitlab, binary):
    run(binary=binary)
    gitlab.locks[KEY] = HOLDER
    refused = run(binary=binary, lock_timeout=0, fails=True)
    assert "lock 0a1b2c3d-lock, held by runner@job-7 since 2031-02-03" in refused["msg"]
    assert "-e provision_lock_id=0a1b2c3d-lock" in refused["msg"]
    assert "It was left alone" in run(binary=binary, state="unlocked", lock_id="another", fails=True)["msg"]
    assert run(binary=binary, state="unlocked", lock_id=HOLDER["ID"], check=True)["changed"] and gitlab.locks
    assert run(binary=binary, state="unlocked", lock_id=HOLDER["ID"])["changed"] and not gitlab.locks
    assert not run(binary=binary, state="unlocked", lock_id=HOLDER["ID"])["changed"]


def test_the_unlock_playbook(gitlab, tmp_path):
    write_tree(tmp_path, {"stack/main.tf": SIMPLE})
    gitlab.locks["7", "localhost"] = HOLDER
    variables = {"provision_path": "stack", "provision_gitlab_project": 7, "provision_gitlab_url": gitlab.url}
    flags = ("-e", f"provision_lock_id={HOLDER['ID']}")
    play = run_playbook("playbooks/unlock.yml", *flags, cwd=tmp_path, variables=variables, env={"GITLAB_TOKEN": TOKEN})
    assert play.changed == 1 and not gitlab.locks and not gitlab.states


def test_a_lock_that_is_released_in_time_is_waited_for(start, gitlab):
    gitlab.locks[KEY] = HOLDER
    process = start(lock_timeout=120)
    eventually(lambda: gitlab.writes)
    gitlab.locks.clear()
    assert finish_module(process)["changed"]


@both_binaries
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_saves_its_state_and_unlocks(start, gitlab, tmp_path, binary, number):
    write_tree(tmp_path, {"stack/slow.tf": slow(tmp_path)})
    process = start(binary=binary)
    eventually((tmp_path / "started").exists)
    assert gitlab.locks
    process.send_signal(number)
    if number == signal.SIGTERM:
        # A second interrupt would make Terraform give up without saving.
        process.send_signal(signal.SIGINT)
        result = finish_module(process, fails=True)
        assert "was interrupted" in result["msg"] and result["tainted"] == ["terraform_data.slow"]
    else:
        process.communicate()
    eventually(lambda: not any((tmp_path / "tmp").iterdir()))
    assert not gitlab.locks
    assert {name: item.get("status") for name, item in gitlab.resources(*KEY).items()} == {
        "cluster": None,
        "slow": "tainted",
    }


def test_an_interrupted_playbook_lets_terraform_unlock(gitlab, tmp_path):
    write_tree(tmp_path, {"stack/main.tf": SIMPLE + slow(tmp_path)})
    variables = f"provision_path=stack provision_gitlab_project=7 provision_gitlab_url={gitlab.url}"
    command = ["ansible-playbook", "slipway.cluster.provision", "-e", variables]
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(command, cwd=tmp_path, env=environment(GITLAB_TOKEN=TOKEN), process_group=0, **quiet) as play:
        eventually((tmp_path / "started").exists)
        os.killpg(play.pid, signal.SIGINT)
    eventually(lambda: not gitlab.locks)
    assert gitlab.resources("7", "localhost")["slow"]["status"] == "tainted"


@both_binaries
def test_a_state_that_cannot_be_saved_is_rescued(run, gitlab, tmp_path, binary):
    write_tree(tmp_path, {"stack/backend.tf": HTTP})
    gitlab.refuse_uploads = 1000
    failed = run(binary=binary, fails=True)
    kept = tmp_path / "work/errored.tfstate"
    assert failed["errored_state"] == str(kept) and str(kept) in failed["msg"]
    assert [item["name"] for item in json.loads(kept.read_text())["resources"]] == ["cluster"]
    assert set(snapshot(tmp_path / "stack")) == {"main.tf", "backend.tf"}

    gitlab.refuse_uploads = 0
    assert f"state push {kept}" in run(binary=binary, fails=True)["msg"]
    login = {"TF_HTTP_USERNAME": "me", "TF_HTTP_PASSWORD": TOKEN, "TF_DATA_DIR": tmp_path / "work/data"}
    env = environment(TF_HTTP_ADDRESS=f"{gitlab.url}/api/v4/projects/team%2Flab/terraform/state/dev", **login)
    subprocess.run([binary, "state", "push", kept], cwd=tmp_path / "stack", env=env, check=True)
    kept.unlink()
    assert not run(binary=binary)["changed"]


def test_a_state_whose_first_upload_failed_is_sent_again(run, gitlab):
    gitlab.refuse_uploads = 1
    assert "has now been sent to the backend" in run(fails=True)["msg"]
    assert not run()["changed"]
