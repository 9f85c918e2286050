"""The documented examples that need the real kops or the real engine."""

import json
import shutil

import yaml

from tests.support.acs import CLUSTER, PASSWORD
from tests.support.ansible import ROOT
from tests.support.clouds import PLUGINS
from tests.support.kops import MOTO_VALUES
from tests.support.terraform import needs


@needs("aks-engine-azurestack")
def test_module_acs_engine(example):
    example.run(variables={"ssh_public_key": CLUSTER["ssh_public_key"], "windows_password": PASSWORD})

    parameters = json.loads(example.read(".slipway/shop/acs-engine/azuredeploy.parameters.json"))["parameters"]
    wanted = {"linuxCount": 2, "windowsCount": 1, "windowsAdminPassword": PASSWORD}
    assert {name: parameters[name]["value"] for name in wanted} == wanted


@needs("kops")
def test_module_kops(example, aws):
    shutil.copytree(ROOT / "examples/aws-kops", example.folder, dirs_exist_ok=True)
    example.write("values/green.yml", {**yaml.safe_load(example.read("values/green.yml")), **MOTO_VALUES})
    # There is no registry of providers here, and no machine boots that kops could validate.
    defaults = {"plugin_dirs": PLUGINS, "binary": "terraform", "validate_timeout": 0}

    example.run(env=aws.env, defaults=defaults)
    groups = aws.call("autoscaling", "describe_auto_scaling_groups")["AutoScalingGroups"]
    kubeconfig = example.read(".slipway/green/kubeconfig")
    example.run(env=aws.env, defaults={**defaults, "state": "absent"})

    assert sorted(group["MinSize"] for group in groups) == [1, 1, 1, 2]
    assert ".elb.amazonaws.com" in kubeconfig
