"""helm_render, with the real helm."""

import base64
import hashlib
import json
import shutil
import stat
import subprocess

import pytest

from plugins.module_utils._base.yaml_text import load
from tests.support.addons import config_map, hook, job, obj, widget, widget_crd, write_chart
from tests.support.ansible import environment, run_module, warnings_of
from tests.support.certificates import Authority
from tests.support.proxy import serve, status

PASSWORD = r"q,w\e-marker"
LOGIN = "Basic " + base64.b64encode(f"reader:{PASSWORD}".encode()).decode()


def render(chart, **options):
    flags = {key: options.pop(key) for key in ("check", "diff", "env", "fails") if key in options}
    return run_module("helm_render", {"name": "app", "chart": chart, **options}, **flags)


def by_name(result):
    return {item["metadata"]["name"]: item for item in result["objects"]}


def test_namespaces_follow_scope_crds_are_included_and_only_install_hooks(tmp_path):
    wide = widget_crd("wide.example.test")
    wide["spec"]["scope"] = "Cluster"
    rbac = "rbac.authorization.k8s.io/v1"
    chart = write_chart(
        tmp_path / "app",
        config_map("bare"),
        obj(rbac, "ClusterRole", "global", {"namespace": "pointless"}),
        obj(rbac, "Role", "pinned", {"namespace": "kube-system"}),
        widget("wide.example.test", "custom"),
        job("setup", hook("pre-install")),
        job("wipe", hook("pre-delete")),
        job("probe", hook("test")),
        files={"crds/wide.yaml": wide},
    )

    result = render(chart, namespace="edge")

    assert {name: item["metadata"].get("namespace") for name, item in by_name(result).items()} == {
        "widgets.wide.example.test": None,
        "bare": "edge",
        "global": None,
        "pinned": "kube-system",
        "custom": None,
        "setup": "edge",
    }
    assert sorted(entry["name"] for entry in result["skipped_hooks"]) == ["probe", "wipe"]
    assert (result["changed"], result["offline"]) == (False, True)


def test_text_goes_in_as_text_and_comes_out_as_kubectl_reads_it(tmp_path):
    template = """
        apiVersion: example.test/v1
        kind: Sample
        metadata: {name: sample}
        given: {{ toJson .Values }}
        read: [=, 0440, 0o440, on, 2031-02-03T04:05:06Z, 12:30, "{{ `{{ .Pod.Name }}` }}"]
    """
    given = {"rev": "731e4", "zone": "09", "mask": "0o7", "y": "N", "text": "naïve 🚢\u2028\x85", "count": 3}
    (tmp_path / "first.yml").write_text("count: 1\nnested: {a: 1, b: 1}\n", encoding="utf-16")
    (tmp_path / "second.yml").write_bytes(b"\xef\xbb\xbfnested:\r\n  b: 2\r\n")
    files = [tmp_path / "first.yml", tmp_path / "second.yml"]
    template = template.replace("toJson .Values", 'toJson .Values | replace "\\u0085" "\\\\u0085"')

    sample = render(
        write_chart(tmp_path / "app", template), values=given, values_files=files, dest=tmp_path / "out.yml"
    )["objects"][0]

    assert sample["given"] == {**given, "nested": {"a": 1, "b": 2}}
    assert sample["read"] == ["=", 288, 288, True, "2031-02-03T04:05:06Z", "12:30", "{{ .Pod.Name }}"]
    assert load((tmp_path / "out.yml").read_text(), source="dest")[0].value == sample


def test_dest_is_private_stable_and_the_only_place_with_secrets(tmp_path):
    template = """
        apiVersion: v1
        kind: Secret
        metadata: {name: app}
        stringData: {given: {{ .Values.auth.password | quote }}, generated: "{{ randAlphaNum 20 }}"}
    """
    spy = tmp_path / "bin/helm"
    spy.parent.mkdir()
    helm = shutil.which("helm", path=environment()["PATH"])
    chatter = 'echo "Pulled: x:1"; echo "Digest: sha256:0"'
    spy.write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/argv\n{chatter}\nexec {helm} "$@"\n')
    spy.chmod(0o755)
    chart, dest = write_chart(tmp_path / "app", template), tmp_path / "out/app.yml"
    options = {"secret_values": {"auth.password": PASSWORD}, "dest": dest, "diff": True, "env": {"PATH": spy.parent}}

    assert render(chart, check=True, **options)["changed"]
    assert not dest.exists()
    first, again = render(chart, **options), render(chart, **options)

    assert (first["changed"], again["changed"], first["digest"]) == (True, False, again["digest"])
    assert first["objects"][0]["data"] == {"given": "<masked>", "generated": "<masked>"}
    assert stat.S_IMODE(dest.stat().st_mode) == 0o600
    assert base64.b64encode(PASSWORD.encode()).decode() in dest.read_text()
    assert "marker" not in json.dumps([first["diff"], first["objects"], (tmp_path / "argv").read_text()])


def test_a_chart_sees_the_clusters_version_apis_and_objects_or_the_given_ones(cluster, tmp_path):
    template = """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: seen}
        data:
          version: {{ .Capabilities.KubeVersion.Version }}
          kind: "{{ .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }}"
          removed: "{{ .Capabilities.APIVersions.Has "policy/v1beta1" }}"
          given: "{{ .Capabilities.APIVersions.Has "demo.test/v1/Widget" }}"
          uid: "{{ dig "metadata" "uid" "" (lookup "v1" "Namespace" "" "kube-system") }}"
    """
    chart = write_chart(tmp_path / "app", template, widget("unknown.example.test"))

    online = render(chart, kubeconfig=cluster.kubeconfig)
    offline = render(chart, kube_version="1.31.2", api_versions=["demo.test/v1/Widget"])

    assert by_name(online)["seen"]["data"] == {
        "version": json.loads(cluster.kubectl("get", "--raw", "/version"))["gitVersion"],
        "kind": "true",
        "removed": "false",
        "given": "false",
        "uid": cluster.get("namespace", "kube-system")["metadata"]["uid"],
    }
    assert [by_name(offline)["seen"]["data"][key] for key in ("version", "given", "uid")] == ["v1.31.2", "true", ""]
    assert "uses lookup" in warnings_of(offline)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    chart = write_chart(tmp_path_factory.mktemp("source") / "app", config_map("packed"), version="1.2.3")
    for arguments in (["package", chart, "--destination", folder], ["repo", "index", folder]):
        subprocess.run(["helm", *arguments], env=environment(), check=True, capture_output=True)
    return folder / "app-1.2.3.tgz"


def behind_login(files):
    def answer(request):
        if request.headers.get("Authorization") != LOGIN:
            return status(401, WWW_Authenticate='Basic realm="charts"')
        return (200, *files[request.path]) if request.path in files else status(404)

    return answer


def test_charts_come_from_archives_folders_and_repositories(archive, tmp_path):
    assert render(archive)["version"] == "1.2.3"
    assert render("app", repo=archive.parent)["version"] == "1.2.3"
    assert "has version 1.2.3, but 2.0.0 was asked for" in render(archive, version="2.0.0", fails=True)["msg"]
    assert "is no file or folder" in render(tmp_path / "nothing", fails=True)["msg"]

    authority = Authority(tmp_path)
    files = {f"/{file.name}": (file.read_bytes(),) for file in archive.parent.iterdir()}
    with serve(behind_login(files), tls=authority.server("127.0.0.1")) as url:
        options = {"repo": url, "username": "reader", "ca_file": authority.file}
        assert list(by_name(render("app", version="1.2.3", password=PASSWORD, **options))) == ["packed"]
        assert "401" in render("app", password="wrong-password", fails=True, **options)["msg"]


def test_charts_come_from_oci_registries(archive):
    def blob(data, media_type):
        return {"mediaType": media_type, "digest": f"sha256:{hashlib.sha256(data).hexdigest()}", "size": len(data)}

    config, layer = b'{"name": "app", "version": "1.2.3", "apiVersion": "v2"}', archive.read_bytes()
    parts = {
        "config": blob(config, "application/vnd.cncf.helm.config.v1+json"),
        "layers": [blob(layer, "application/vnd.cncf.helm.chart.content.v1.tar+gzip")],
    }
    manifest = json.dumps({"schemaVersion": 2, **parts}).encode()
    described = blob(manifest, "application/vnd.oci.image.manifest.v1+json")
    headers = {"Content-Type": described["mediaType"], "Docker-Content-Digest": described["digest"]}
    files = {f"/v2/team/app/manifests/{name}": (manifest, headers) for name in ("1.2.3", described["digest"])}
    files.update({f"/v2/team/app/blobs/{blob(data, '')['digest']}": (data,) for data in (config, layer)})

    with serve(behind_login(files)) as url:
        options = {"repo": url.replace("http", "oci") + "/team", "version": "1.2.3", "plain_http": True}
        assert list(by_name(render("app", username="reader", password=PASSWORD, **options))) == ["packed"]
        assert "Cannot download the chart app 1.2.3" in render("app", fails=True, **options)["msg"]
