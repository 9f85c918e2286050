import re

import pytest

from plugins.module_utils._base.errors import InputError
from tests.support.roles import REAL, declare, of_kind, present

OLD = {"name": "1-29", "version": "1.29.6"}
NEW = {"name": "1-30", "version": "1.30.3"}


def istio(**variables):
    return present(declare("istio", REAL, **variables))


def test_the_gateway_follows_the_injector_and_no_minor_is_skipped():
    addons = istio()
    assert {name: addon.get("needs") for name, addon in addons.items()} == {
        "istio-base": None,
        "istiod": ["istio-base"],
        "istio-ingress": ["istiod"],
    }
    assert addons["istiod"]["max_minor_step"] == addons["istio-base"]["max_minor_step"] == 1


def test_ambient_mode_brings_the_node_agents_and_enrols_after_them():
    addons = istio(mode="ambient", namespaces=["shop"], strict_mtls=True, mesh_config={"rootNamespace": "root"})
    assert addons["istiod"]["values"]["profile"] == addons["istio-cni"]["values"]["profile"] == "ambient"
    assert addons["ztunnel"]["namespace_labels"]["pod-security.kubernetes.io/enforce"] == "privileged"
    mesh = addons["istio-mesh"]
    assert (mesh["namespace"], mesh["needs"]) == ("root", ["istiod", "istio-cni", "ztunnel"])
    assert mesh["manifests"][0]["metadata"]["labels"] == {"istio.io/dataplane-mode": "ambient"}
    assert of_kind(mesh["manifests"], "PeerAuthentication")[0]["spec"] == {"mtls": {"mode": "STRICT"}}


def test_a_canary_gets_new_crds_while_the_gateway_stays_with_the_default_tag():
    revisions = [{**OLD, "tags": ["default"]}, {**NEW, "tags": ["canary"]}]
    addons = istio(revisions=revisions, namespaces=["shop", "trial=canary"])
    assert (addons["istio-base"]["version"], addons["istio-base"]["values"]["defaultRevision"]) == ("1.30.3", "1-29")
    gateway = addons["istio-ingress"]
    assert (gateway["version"], gateway["values"]["revision"], gateway["needs"]) == ("1.29.6", "1-29", ["istiod-1-29"])
    labels = [item["metadata"]["labels"] for item in addons["istio-mesh"]["manifests"]]
    assert labels == [{"istio-injection": "enabled"}, {"istio.io/rev": "canary"}]


def test_there_is_always_exactly_one_default_injector():
    assert istio(revisions=[NEW])["istiod-1-30"]["values"]["revisionTags"] == ["default"]
    before = istio(revisions=[{"name": "default", "tags": ["default"]}, NEW])
    assert "revisionTags" not in before["istiod"]["values"]
    assert "operatorManageWebhooks" not in before["istiod"]["values"]["global"]
    after = istio(revisions=[{"name": "default"}, {**NEW, "tags": ["default"]}])
    assert after["istiod"]["values"]["global"]["operatorManageWebhooks"] is True


def test_a_default_tag_does_not_leak_into_the_next_call():
    istio(revisions=[NEW])
    assert "revisionTags" not in istio(revisions=[{**OLD, "tags": ["default"]}, NEW])["istiod-1-30"]["values"]


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"revisions": [OLD, NEW]}, "which one is the default"),
        ({"revisions": [{**OLD, "tags": ["default"]}, {**NEW, "tags": ["default"]}]}, "the tag default twice"),
        ({"revisions": [{**OLD, "tags": ["default", "1-30"]}, NEW]}, "both a revision and a tag"),
        ({"revisions": [{"name": "default", "version": "1.27.0"}, NEW]}, "more than 2 minor versions apart"),
        ({"revisions": [{"name": "default"}, {"name": "next"}]}, "revision next needs a version"),
        ({"revisions": [{"name": "1.30"}]}, "is not a valid name"),
        ({"revisions": [{**NEW, "state": "absent"}]}, "-e istio_state=absent"),
        ({"revisions": [{**OLD, "state": "absent"}, NEW], "namespaces": ["a=1-29"]}, "names no revision or tag"),
        ({"namespaces": ["kube-system"]}, "cannot join the mesh"),
        ({"ingress_address": "192.0.2.1", "ingress_service_type": "NodePort"}, "needs istio_ingress_service_type"),
    ],
)
def test_refusals(variables, message):
    with pytest.raises(InputError, match=re.escape(message)):
        istio(**variables)
