"""Jinja2 templates, layered values and the checks of kops manifests."""

import json

import pytest

from plugins.module_utils._base.errors import InputError
from plugins.module_utils._kops.generated import publish
from plugins.module_utils._kops.inputs import TEMPLATE_SPEC, Inputs
from plugins.module_utils._kops.jinja import render_jinja
from plugins.module_utils._kops.render import render
from tests.support.kops import CLUSTER, GROUP
from tests.support.terraform import snapshot, write_tree

MANIFESTS = CLUSTER + "---\n" + GROUP


def inputs(**given):
    return Inputs.of(
        {**{name: spec.get("default") for name, spec in TEMPLATE_SPEC.items()}, "name": "a.k8s.local", **given}
    )


def rendered(tmp_path, text, **given):
    chosen = inputs(templates=[write_tree(tmp_path, {"t.yaml.j2": text}) / "t.yaml.j2"], **given)
    return render(chosen, chosen.layered({}))


def test_values_are_layered_deeply_and_lists_replace(tmp_path):
    files = {
        "v/1.yml": "nodes: {min: 1, max: 2, zones: [a, b]}\nvpc: none",
        "v/2.yml": "nodes: {zones: [c]}",
        "v/README.md": "x: [",
    }
    chosen = inputs(values_files=[write_tree(tmp_path, files) / "v"], values={"nodes": {"max": 9}})
    expected = {"clusterName": "a.k8s.local", "vpc": "vpc-1", "nodes": {"min": 1, "max": 9, "zones": ["c"]}}
    assert chosen.layered({"vpc": "vpc-1", "nodes": {"max": 5}}) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ flag }} {{ items }} {{ group.values }}", 'true ["a", "é"] 3'),
        ("{{ absent | default('x') }}", "x"),
        ("{{ group | to_yaml }}|{{ items | map('upper') | to_json }}", 'values: 3|["A", "É"]'),
        ("{{ braces }}", "{{ 6*7 }}"),
    ],
)
def test_values_are_printed_as_yaml(tmp_path, text, expected):
    values = {"flag": True, "items": ["a", "é"], "group": {"values": 3}, "braces": "{{ 6*7 }}"}
    assert render_jinja(write_tree(tmp_path, {"t.j2": text}) / "t.j2", {}, values) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\n{{ absent }}", "t.j2, line 2: 'absent' is undefined"),
        ("{{ [absent] }}", "t.j2, line 1: 'absent' is undefined"),
        ("\n\n{% include 's.j2' %}", "s.j2, line 2: 'dict object' has no attribute 'size'"),
        ("{% include '../t.j2' %}", "there is no snippet called ../t.j2"),
        ("{{ nothing }}", "t.j2, line 1: a value that is printed here is null"),
        ("\n{% if %}", "t.j2, line 2: Expected an expression"),
        ("{{ nodes.__class__ }}", "is unsafe"),
    ],
)
def test_a_template_error_gives_file_and_line(tmp_path, text, message):
    write_tree(tmp_path, {"t.j2": text, "s.j2": "\n{{ nodes.size }}"})
    with pytest.raises(InputError) as caught:
        render_jinja(tmp_path / "t.j2", {"s.j2": tmp_path / "s.j2"}, {"nodes": {}, "nothing": None})
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (GROUP, CLUSTER, "there must be one Cluster, and there are 2"),
        (
            "cluster: a.k8s.local",
            "cluster: b.k8s.local",
            "InstanceGroup/control: the label kops.k8s.io/cluster must be",
        ),
        ("[one]", "[three]", "the subnet three is not among the cluster's: one, two"),
        ("instanceGroup: control", "instanceGroup: gone", "main/a is on the instance group gone, which does not exist"),
        ("role: Master", "role: Node", "not of the control plane"),
        ("10.0.1.0/24", "10.1.1.0/24", "the subnet two (10.1.1.0/24) does not fit in spec.networkCIDR"),
        ("10.0.1.0/24", "10.0.0.128/25", "the subnet one (10.0.0.0/24) overlaps the subnet two"),
        ("10.0.1.0/24", "10.0.1.1/24", "has host bits set"),
        ("1.34.3", "1.30", "was read as the number 1.3"),
        ("kind: InstanceGroup", "kind: Deployment", "takes only Cluster"),
        ("subnets: [one]", "subnets: 7\n  minSize: 3\n  maxSize: 2", "minSize 3 is above maxSize 2"),
    ],
)
def test_unsound_manifests_are_refused(tmp_path, old, new, message):
    with pytest.raises(InputError) as caught:
        rendered(tmp_path, MANIFESTS.replace(old, new))
    assert message in str(caught.value)


def test_with_crds_an_unknown_field_is_refused(tmp_path):
    spec = {"type": "object", "properties": {"role": {"type": "string"}, "subnets": {"type": "array"}}}
    version = {"name": "v1alpha2", "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}}
    crd = {"kind": "CustomResourceDefinition", "spec": {"names": {"kind": "InstanceGroup"}, "versions": [version]}}
    crds = [write_tree(tmp_path, {"crd.json": json.dumps(crd)}) / "crd.json"]
    assert len(rendered(tmp_path, MANIFESTS, crds=crds).objects) == 2
    with pytest.raises(InputError, match=r"InstanceGroup/control: spec\.maxsize: unknown field"):
        rendered(tmp_path, MANIFESTS + "  maxsize: 3\n", crds=crds)


def test_stale_generated_files_go_and_the_users_stay(tmp_path):
    def naming(*names):
        return {
            "kubernetes.tf": "".join(f'file("${{path.module}}/data/{name}")\n' for name in names),
            **{f"data/{name}": "" for name in names},
        }

    write_tree(tmp_path / "out", {**naming("kept", "stale"), "mine.tf": "", "data/mine": ""})
    publish(write_tree(tmp_path / "fresh", naming("kept", "new")), tmp_path / "out")
    assert set(snapshot(tmp_path / "out")) == {"kubernetes.tf", "mine.tf", "data", "data/kept", "data/new", "data/mine"}
