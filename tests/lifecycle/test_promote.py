"""examples/promotion on its three sandboxes. The tests run in order."""

import json
import shutil
from types import SimpleNamespace

import pytest

from tests.support.ansible import ROOT, run_playbook
from tests.support.cluster import Cluster, sandbox
from tests.support.runs import write

HOSTS = ("stage", "prod-eu", "prod-us")
IMAGE = "registry.example.org/shop:"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = shutil.copytree(ROOT / "examples/promotion", tmp_path_factory.mktemp("promote") / "site")
    clusters = {host: Cluster(folder / ".slipway" / host / "sandbox") for host in HOSTS}

    def promote(*flags, fails=False, **variables):
        flags = ("-i", "inventory.yml", *flags)
        return run_playbook("playbooks/promote.yml", *flags, cwd=folder, variables=variables, fails=fails)

    def tags():
        shops = (cluster.get("deployment", "shop", "shop") for cluster in clusters.values())
        return [shop["spec"]["template"]["spec"]["containers"][0]["image"].removeprefix(IMAGE) for shop in shops]

    yield SimpleNamespace(folder=folder, clusters=clusters, promote=promote, tags=tags)
    for cluster in clusters.values():
        sandbox("down", cluster.folder)


def writes(site, *hosts):
    return [site.clusters[host].writes() for host in hosts]


def test_from_nothing_to_production(site):
    output = site.promote(promote_batch="2").output
    assert site.tags() == ["1.4.2"] * 3
    assert output.index("Plan for prod-eu") < output.index("stage is ready") < output.index("prod-eu is ready")
    assert json.loads((site.folder / "release.json").read_text())["addons"]["shop"]["images"] == [f"{IMAGE}1.4.2"]


def test_what_only_production_refuses_stops_the_run_before_staging(site):
    too_long = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "s" * 57 + "-{{ inventory_hostname }}"}}
    extra = [{"name": "long", "namespace": "shop", "manifests": [{**too_long, "spec": {"ports": [{"port": 80}]}}]}]
    before = writes(site, *HOSTS)
    assert "63" in site.promote(bootstrap_extra_addons=extra, fails=True).output
    assert writes(site, *HOSTS) == before


def test_a_failed_verification_of_staging_keeps_production_as_it_is(site):
    before = writes(site, "prod-eu", "prod-us")
    assert "the tag latest" in site.promote(shop_image=f"{IMAGE}latest", fails=True).output
    assert writes(site, "prod-eu", "prod-us") == before


def test_it_stops_after_staging(site):
    output = site.promote(shop_image=f"{IMAGE}2", promote_stage="staging", promote_release="out/2.json").output
    assert f"-e promote_stage=production -e promote_release={site.folder}/out/2.json" in output
    assert site.tags() == ["2", "1.4.2", "1.4.2"]


def test_another_job_cannot_resume_with_another_image(site):
    play = site.promote(shop_image=f"{IMAGE}3", promote_stage="production", promote_release="out/2.json", fails=True)
    assert f"image {IMAGE}3, but staging has {IMAGE}2" in play.output
    assert site.tags() == ["2", "1.4.2", "1.4.2"]


def test_the_first_batch_that_fails_is_rolled_back_and_stops_the_rest(site):
    pod = {"annotations": {"sandbox.slipway.dev/simulate": "InvalidImageName"}}
    shop = {
        "name": "shop",
        "namespace": "shop",
        "image": f"{IMAGE}2",
        "port": 8080,
        "pod_annotations": pod["annotations"],
    }
    variables = write(site.folder / "host_vars/prod-eu.yml", {"bootstrap_webapps": [shop]})
    before = writes(site, "prod-us")
    play = site.promote(shop_image=f"{IMAGE}2", promote_stage="production", promote_release="out/2.json", fails=True)
    variables.unlink()
    assert "InvalidImageName" in play.output
    assert site.tags() == ["2", "1.4.2", "1.4.2"]
    assert writes(site, "prod-us") == before


def test_another_job_resumes_without_staging(site):
    sandbox("down", site.clusters["stage"].folder)
    del site.clusters["stage"]
    release = json.loads((site.folder / "out/2.json").read_text())
    site.promote(shop_image=f"{IMAGE}2", promote_stage="production", promote_release=release)
    assert site.tags() == ["2", "2"]
