"""A kops cluster's whole life, with the real kops and the real provider against moto, where no machine ever boots."""

import json
import shutil

from tests.support.ansible import ROOT, run_module, run_playbook
from tests.support.clouds import PLUGINS
from tests.support.kops import EXAMPLE, MOTO_VALUES
from tests.support.terraform import actions, needs, snapshot, write_tree

pytestmark = needs("kops")

VARIABLES = {"cluster_name": "green.k8s.local", "region": "eu-west-1", "zones": ["eu-west-1a"]}
SPARE = {"node_groups": {"spare": {"machine_type": "t3.large", "min": 0, "max": 1}}}
SSH = """apiVersion: kops.k8s.io/v1alpha2
kind: SSHCredential
metadata: {name: admin, labels: {kops.k8s.io/cluster: green.k8s.local}}
spec: {publicKey: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g example"}
"""


def with_machines(tmp_path):
    """The real kops, but for the two commands that need running machines. Those are noted, and succeed."""
    script = f"""#!/bin/sh
case "$1" in
  validate|rolling-update) echo "$*" | sed 's/ --name=.*//' >> {tmp_path}/asked ;;
  *) exec {shutil.which("kops")} "$@" ;;
esac
"""
    write_tree(tmp_path, {"bin/kops": script}).joinpath("bin/kops").chmod(0o755)
    return tmp_path / "bin/kops"


def test_from_nothing_to_destroyed(aws, tmp_path):
    files = {"out/mine.tf": 'resource "terraform_data" "mine" {}\n', "user-kubeconfig": "untouched", "ssh.yaml": SSH}
    write_tree(tmp_path, files)
    env = {**aws.env, "KUBECONFIG": tmp_path / "user-kubeconfig"}
    home = tmp_path / ".slipway/localhost"
    common = {
        **EXAMPLE,
        "templates": [*EXAMPLE["templates"], tmp_path / "ssh.yaml"],
        "out_dir": tmp_path / "out",
        "validate_timeout": 0,
    }
    stacks = {"variables": VARIABLES, "plugin_dirs": PLUGINS, "binary": "terraform"}

    def run(values=SPARE, *, check=False, fails=False, **more):
        places = {
            "path": ROOT / "terraform/aws-kops",
            "copy": True,
            "work_dir": home / "kops",
            "kubeconfig_dest": home / "kubeconfig",
        }
        arguments = {**common, **stacks, **places, "values": {**MOTO_VALUES, **values}, **more}
        return run_module("kops", arguments, env=env, check=check, fails=fails)

    planned = run(check=True)
    assert planned["unchecked"] == ["kops: its values are the new outputs of the network stack"] and not home.exists()

    variables = {
        "provision_with": "kops",
        **{f"provision_{name}": value for name, value in stacks.items()},
        **{f"provision_kops_{name}": value for name, value in {**common, "values": {**MOTO_VALUES, **SPARE}}.items()},
    }
    run_playbook("playbooks/provision.yml", cwd=tmp_path, variables=variables, env=env)
    kubeconfig = (home / "kubeconfig").read_text()
    assert ".elb.amazonaws.com" in kubeconfig and "client-key-data" in kubeconfig
    assert len(aws.call("autoscaling", "describe_auto_scaling_groups")["AutoScalingGroups"]) == 3

    # moto forgets two settings of what it has just created. Nothing that kops generates may differ.
    repaired = run()
    fields = {field.partition("[")[0] for change in repaired["changes"] for field in change["fields"]}
    assert fields <= {"capacity_reservation_specification", "tag_specifications"}, repaired["changes"]
    assert not run()["changed"] and (home / "kubeconfig").read_text() == kubeconfig

    writes, disk = aws.s3_writes(), snapshot(tmp_path)
    grown = {"node_groups": {**SPARE["node_groups"], "nodes": {"max": 9}}}
    planned = run(grown, check=True)
    assert actions(planned) == {
        "kops:InstanceGroup/nodes": "update",
        "cluster:aws_autoscaling_group.nodes-green-k8s-local": "update",
    }
    assert "delete kops:InstanceGroup/spare" in run({}, fails=True)["msg"]
    assert aws.s3_writes() == writes and snapshot(tmp_path) == disk

    rolled = run(
        {}, allow_destroy=["*spare*"], rolling_update=True, validate_timeout=5, kops_binary=with_machines(tmp_path)
    )
    assert actions(rolled)["cluster:aws_autoscaling_group.spare-green-k8s-local"] == "delete"
    assert (tmp_path / "asked").read_text().splitlines() == [
        "rolling-update cluster",
        "rolling-update cluster --yes --instance-group-roles=control-plane,apiserver",
        "rolling-update cluster --yes",
        "validate cluster --wait=5s --count=3",
    ]
    assert (tmp_path / "out/mine.tf").exists() and not list(tmp_path.glob("out/data/*spare*"))

    unhealthy = run({}, validate_timeout=1, fails=True)
    assert "kops validate cluster failed" in unhealthy["msg"] and not unhealthy["changed"]
    (home / "kubeconfig").unlink()
    assert run({}, state="outputs")["kubeconfig"] == str(home / "kubeconfig")

    destroyed = run({}, state="absent")
    stages = [address.partition(":")[0] for address in actions(destroyed)]
    assert list(dict.fromkeys(stages)) == ["cluster", "kops", "network"] and "cluster:terraform_data.mine" in actions(
        destroyed
    )
    assert not aws.call("autoscaling", "describe_auto_scaling_groups")["AutoScalingGroups"]
    assert "green" not in json.dumps(aws.call("s3", "list_buckets")["Buckets"])
    assert not run({}, state="absent")["changed"] and not (home / "kubeconfig").exists()
    assert (tmp_path / "user-kubeconfig").read_text() == "untouched"
