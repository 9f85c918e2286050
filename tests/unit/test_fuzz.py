"""Whatever a parser of ours is given, it answers, or refuses with a message. It never crashes.

Data is tried with each of its parts replaced by each wrong value. Text is put together from pieces of its syntax.
"""

import contextlib
import io
import json
import os
import tarfile

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from plugins.module_utils._acs import checks as acs_checks
from plugins.module_utils._acs import model as acs_model
from plugins.module_utils._addons.revision import Policy, Revision
from plugins.module_utils._addons.spec import check_items
from plugins.module_utils._addons.versions import support_warnings
from plugins.module_utils._base.errors import SlipwayError
from plugins.module_utils._base.files import decode
from plugins.module_utils._base.yaml_text import load
from plugins.module_utils._helm.chart import Chart
from plugins.module_utils._helm.slots import filled, find_slots
from plugins.module_utils._kops import checks as kops_checks
from plugins.module_utils._kube import schema
from plugins.module_utils._kube.credentials import Login
from plugins.module_utils._kube.discovery import resources_of
from plugins.module_utils._kube.kubeconfig import resolve
from plugins.module_utils._kube.manifests import Manifest, from_inputs, in_namespace, normalised
from plugins.module_utils._kube.objects import masked, remember_secrets
from plugins.module_utils._kube.proxies import choose_proxy, is_exempt
from plugins.module_utils._kube.taints import parse_taints
from plugins.module_utils._kube.transport import Transport
from plugins.module_utils._terraform.location import declared_backend
from plugins.module_utils._terraform.sources import copy_stack
from plugins.module_utils._terraform.verdict import allowed
from plugins.module_utils._terraform.versions import satisfies
from plugins.plugin_utils._convert import as_bool, as_int, as_mapping, as_texts
from plugins.plugin_utils._run.approval import Plan, expected_plan
from tests.support import kops
from tests.support.acs import MODEL
from tests.support.addons import config_map, deployment, hook, job, obj, widget, widget_crd
from tests.support.proxy import kubeconfig
from tests.support.roles import FILTERS, SANDBOX, declare

WRONG = [
    None,
    True,
    0,
    -1,
    1.5,
    "",
    "no such/é:(",
    "a\0\nb",
    [],
    [None],
    ["x-y"],
    [[]],
    [{}],
    {},
    {"x-y": {}},
    {"name": 1},
]
EXAMPLES = int(os.environ.get("SLIPWAY_FUZZ_EXAMPLES", "150"))


def damaged(value):
    """`value` with one part missing or wrong, in every way."""
    yield from WRONG
    if isinstance(value, dict):
        for key in value:
            yield {other: item for other, item in value.items() if other != key}
            yield from ({**value, key: part} for part in damaged(value[key]))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from ([*value[:index], part, *value[index + 1 :]] for part in damaged(item))


def read_kubeconfig(config):
    target = resolve({"kubeconfig": config or "{}"})
    login = Login(target)
    assert all(isinstance(value, str) for _name, value in login.impersonation())
    Transport(target)._new_pool(login.current())


def read_manifest(value):
    given = [normalised(manifest) for manifest in from_inputs([json.dumps(value) + "\n"])]
    placed = in_namespace(given, "app", resources_of(manifest.obj for manifest in given))
    revision = Revision("app", namespace="app", policy=Policy(image_registry="example.test"), given=placed)
    remember_secrets(manifest.obj for manifest in revision.objects)
    return revision.id, revision.images, [masked(manifest.obj) for manifest in revision.objects]


def check_resource(pair):
    manifests = from_inputs(pair) if is_pair(pair) else []
    return len(manifests) == 2 and schema.problems(*(manifest.obj for manifest in manifests))


def is_pair(value):
    return isinstance(value, list) and len(value) == 2 and all(isinstance(item, dict) for item in value)


def read_items(item):
    (checked,) = check_items([item])
    return support_warnings("1.30.0", "v1.34.0", checked["kubernetes_versions"] or {})


def role(name, **whole):
    def read(variables):
        addons = declare(name, **variables) if isinstance(variables, dict) and variables.keys() & whole.keys() else []
        check_items(FILTERS["arrange_addons"](addons, SANDBOX))

    return read, whole


SERVER = {"server": "https://127.0.0.1:1", "proxy-url": "http://127.0.0.1:1", "tls-server-name": "api.test"}
ANSWER = {"apiVersion": "v1", "status": {"token": "abc"}}
PLUGIN = {"apiVersion": "v1", "command": "echo", "args": [json.dumps(ANSWER)], "env": [{"name": "A", "value": "b"}]}
IMPERSONATION = {"as": "a", "as-uid": "1", "as-groups": ["b"], "as-user-extra": {"c": ["d"]}}
OIDC = {"name": "oidc", "config": {"id-token": "e30.eyJleHAiOjk5OTk5OTk5OTl9.c2ln", "client-secret": "s"}}
POOL = {"name": "a", "addresses": ["192.0.2.0/28"], "advertise": ["l2"], "l2": {"interfaces": ["eth0"]}, "spec": {}}
PEER = {"name": "b", "address": "192.0.2.1", "asn": 1, "my_asn": 2, "password": "c", "spec": {"vrf": ""}}
AGENT = {"name": "a", "image": "b", "node_selector": {"c": "d"}, "tolerate": ["e"], "env": {"F": "g"}, "args": ["h"]}
APP = {"name": "a", "image": "b", "host": "c.test", "route": "istio", "canary": {"name": "d", "weight": 1}}
CHECK = {"api_version": "v1", "kind": "Pod", "matching": {"a": "b"}, "msg": "c"}
FIELD = {"type": "array", "items": {"type": "string", "pattern": "a", "enum": ["a"], "maxLength": 3}}

DATA = {
    "kubeconfig": (read_kubeconfig, kubeconfig(SERVER, {"token": "abc", "client-key-data": "YQ==", **IMPERSONATION})),
    "exec plugin": (
        read_kubeconfig,
        kubeconfig({**SERVER, "extensions": [{"name": "a"}]}, {"exec": {**PLUGIN, "provideClusterInfo": True}}),
    ),
    "oidc": (read_kubeconfig, kubeconfig(SERVER, {"auth-provider": OIDC})),
    "login files": (read_kubeconfig, kubeconfig(SERVER, {"token": "a", "tokenFile": "/dev/null", "username": "b"})),
    "workload": (
        read_manifest,
        {"apiVersion": "v1", "kind": "List", "items": [deployment("a"), job("b", hook("test"))]},
    ),
    "secret": (read_manifest, obj("v1", "Secret", "a", data={"b": "Yw=="}, stringData={"d": "e"})),
    "crd": (read_manifest, widget_crd("example.test")),
    "schema": (check_resource, [widget("example.test", size=1, tags=["a"]), widget_crd("example.test", tags=FIELD)]),
    "add-on": (
        read_items,
        {"name": "a", "needs": ["b"], "checks": [CHECK], "kubernetes_versions": {"1.30": ["1.32", "1.33"]}},
    ),
    "kops": (
        lambda objects: is_pair(objects) and kops_checks.problems(objects, "a.k8s.local", []),
        [document.value for document in load(f"{kops.CLUSTER}---\n{kops.GROUP}", source="kops")],
    ),
    "API model": (lambda model: (acs_model.masked(model), list(acs_checks.problems(model))), MODEL),
    "metallb": role("metallb", pools=[POOL], peers=[PEER], manifests=[config_map("a")]),
    "istio": role("istio", revisions=[{"name": "a", "version": "1.30.0", "tags": ["b"]}], namespaces=["c=b"]),
    "traefik": role("traefik", address="192.0.2.1", values={"service": {"spec": {}}, "ports": {"web": {}}}),
    "nodes": role("nodes", taints=[{"selector": {"c": "d"}, "taints": ["a=b:NoSchedule"]}], daemonsets=[AGENT]),
    "webapp": role("webapp", apps=[{**APP, "needs": ["e"], "secret_env": {"F": "g"}}]),
}


@pytest.mark.filterwarnings("ignore:Possible nested set")
@pytest.mark.parametrize("name", DATA)
def test_damaged_data(name):
    read, whole = DATA[name]
    read(whole)
    crashes = {}
    for value in damaged(whole):
        try:
            read(value)
        except SlipwayError:
            pass
        except Exception as error:  # noqa: BLE001 - every kind of crash is collected
            crashes.setdefault(repr(error)[:120], value)
    assert crashes == {}


def texts(*pieces):
    return st.lists(st.sampled_from([*pieces, " ", "\n", "é", "٣", "\0", "9" * 5000]), max_size=14).map("".join)


def fuzzed(*strategies):
    options = settings(max_examples=EXAMPLES, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    return lambda test: seed(1)(options(given(*strategies)(test)))


TEXT = {
    "taint": (lambda text: parse_taints([text]), ("a", "=", ":", "/", "-", ".", "NoSchedule")),
    "pool": (
        lambda text: declare("metallb", pools=[{"name": "a", "addresses": [text]}]),
        ("192.0.2.1", "2001:db8::", "/", "-", "28", "%", ":"),
    ),
    "constraint": (lambda text: satisfies("1.11.5", text), ("~>", ">=", "!", ",", "1", ".", "v", "-")),
    "chart version": (lambda text: declare("traefik", version=text), ("41", ".", "0", "-", "+", "v")),
    "address pattern": (lambda text: allowed('a.b["c"]', [text]), ("a", ".", "*", "?", "[", "]", '"', "\\", "(")),
    "no_proxy": (lambda text: is_exempt("a.test", 443, text), ("*", ".", ",", "a.test", ":", "443", "10.0.0.0", "/")),
    "proxy": (lambda text: choose_proxy("https://a.test", text), ("socks5", "://", "a", "@", ":", "[", "]", "/", "1")),
    "plan": (
        lambda text: expected_plan({"slipway_expected_plan": text, "inventory_hostname": "a"}),
        ("infra", ":", "+", "a" * 16, "later", "{", "}", "a", "~"),
    ),
    **{
        convert.__name__: (lambda text, convert=convert: convert(text, "it"), (*"[]{}-,:\"'&*!.10", "a", "- ", "true"))
        for convert in (as_bool, as_int, as_texts, as_mapping)
    },
}


@pytest.mark.parametrize("name", TEXT)
@fuzzed(st.data())
def test_damaged_text(name, data):
    read, pieces = TEXT[name]
    with contextlib.suppress(SlipwayError):
        read(data.draw(texts(*pieces)))


@fuzzed(st.builds(Plan, *[st.sampled_from(["", "sha256:" + "a" * 16, "sha256:" + "0f" * 32])] * 5).filter(bool))
def test_a_plan_is_read_as_it_was_written(plan):
    assert Plan.parse(str(plan)) == plan


@fuzzed(st.binary(max_size=12), st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"\xff\xfe\0\0"]))
def test_any_bytes_are_text_or_refused_with_their_line(data, mark):
    try:
        decode(mark + data, source="it").encode()
    except SlipwayError as error:
        assert error.message.startswith("it, line ")


NOISE = (
    '# backend "gcs" {\n',
    '/* terraform { backend "gcs" {} } */\n',
    "// }\n",
    'a = "}"\n',
    'b = "{ # \\" //"\n',
    'c = <<-EOT\n  } terraform { backend "gcs" {} }\n  EOT\n',
    'd = "${lookup({ e = "}" }, "e")}"\n',
    "f { g { h { i { j = {} } } } }\n",
    'k = "$${"\n',
    "\r\n",
)


@fuzzed(*[st.lists(st.sampled_from(NOISE), max_size=3).map("".join)] * 4)
def test_a_backend_is_found_among_anything_else(tmp_path, before, inside, within, after):
    backend = f'backend "s3" {{\n{within}key = "a/{{b}}#c"\n}}\n'
    (tmp_path / "main.tf").write_text(f"locals {{\n{before}}}\nterraform {{\n{inside}{backend}{after}}}\n")

    kind, found = declared_backend(tmp_path)

    assert (kind, found["key"]) == ("s3", "a/{b}#c")


@fuzzed(
    texts("terraform", "backend", '"', "{", "}", "${", "=", "<<A", "A", "/*", "*/", "#", "\\", "../stack/", "cloud")
)
def test_any_text_as_a_stack(tmp_path, text):
    (tmp_path / "stack").mkdir(exist_ok=True)
    (tmp_path / "stack/main.tf").write_text(text)
    declared_backend(tmp_path / "stack")
    assert (copy_stack(tmp_path / "stack", tmp_path / "copy") / "main.tf").read_text() == text


@fuzzed(*[texts("user", "=", ":", "@", "Zx81kQ", "p0Lm3w", "-----BEGIN A-----", "-----END A-----", "LS0t", "$2a$")] * 2)
def test_the_slots_of_two_renders_give_back_the_first(one, other):
    first, second = ([Manifest(config_map("a", key=text), "chart")] for text in (one, other))
    slots = find_slots(first, second)
    assert filled(second if slots else first, [(slot, slot.value(slot.tokens)) for slot in slots]) == first


@fuzzed(st.integers(0, 200), st.binary(max_size=3), st.booleans())
def test_a_damaged_chart_archive(tmp_path, position, junk, cut):
    stream, text = io.BytesIO(), b"name: a\nversion: 1.0.0\n"
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        member = tarfile.TarInfo("a/Chart.yaml")
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text))
    data = stream.getvalue()
    (tmp_path / "a.tgz").write_bytes(data[:position] + junk + (b"" if cut else data[position + len(junk) :]))

    with contextlib.suppress(SlipwayError):
        assert Chart(tmp_path / "a.tgz").version == "1.0.0"
