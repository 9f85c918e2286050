"""The roles on an API server that enforces the baseline Pod Security level wherever a namespace says nothing."""

import json
import os
import shutil

from tests.support.addons import deployment
from tests.support.ansible import environment
from tests.support.cluster import Cluster, sandbox
from tests.support.roles import UNDER_TEST, declare, install, pods

DEFAULTS = {
    "apiVersion": "pod-security.admission.config.k8s.io/v1",
    "kind": "PodSecurityConfiguration",
    "defaults": {"enforce": "baseline"},
}
ADMISSION = {
    "apiVersion": "apiserver.config.k8s.io/v1",
    "kind": "AdmissionConfiguration",
    "plugins": [{"name": "PodSecurity", "configuration": DEFAULTS}],
}


def test_metallbs_speakers_are_admitted_where_others_on_the_host_network_are_not(tmp_path):
    path, wrapper, config = environment()["PATH"], tmp_path / "kube-apiserver", tmp_path / "admission.json"
    config.write_text(json.dumps(ADMISSION))
    real = shutil.which(wrapper.name, path=path)
    wrapper.write_text(f'#!/bin/sh\nexec "{real}" "$@" --admission-control-config-file="{config}"\n')
    wrapper.chmod(0o755)
    cluster = Cluster(tmp_path / "sandbox")
    sandbox("up", cluster.folder, "--owner", str(os.getpid()), env={"PATH": f"{tmp_path}:{path}"})
    try:
        pod = {"apiVersion": "v1", "kind": "Pod", **deployment("a", hostNetwork=True)["spec"]["template"]}
        pod["metadata"]["name"] = "a"
        assert "violates PodSecurity" in cluster.kubectl("create", "-f", "-", stdin=json.dumps(pod), check=False)

        install(cluster, declare("metallb", UNDER_TEST))

        assert sum(bool(pod["spec"].get("hostNetwork")) for pod in pods(cluster, "metallb-system")) >= 2
    finally:
        sandbox("down", cluster.folder)
