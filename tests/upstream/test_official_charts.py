"""The main playbook with the official charts, and their upgrades. No container runs: the nodes are simulated."""

import pytest

from tests.support.ansible import run_playbook
from tests.support.cluster import Cluster, sandbox, start_cluster
from tests.support.roles import ISTIO_CHARTS, UNDER_TEST, assert_settled, declare, install, package, pods

MAIN_CHARTS = {"metallb": "metallb", "traefik": "traefik", "istio": "istiod", "service_catalog": "catalog"}


def test_the_main_playbook_passes_twice_and_writes_nothing_the_second_time(tmp_path):
    variables = {"slipway_charts": UNDER_TEST["charts"]}
    folder = tmp_path / ".slipway/localhost/sandbox"
    try:
        assert run_playbook("bootstrap.yml", cwd=tmp_path, variables=variables).changed
        cluster = Cluster(folder)
        images = {container["image"] for pod in pods(cluster, None) for container in pod["spec"]["containers"]}
        assert images >= {
            "docker.io/istio/pilot:1.30.3",
            "quay.io/metallb/controller:v0.16.1",
            "docker.io/traefik:v3.7.11",
            "registry.drycc.cc/drycc-addons/service-catalog:0.5.3",
        }
        assert "{{" in cluster.get("configmap", "istio-sidecar-injector", "istio-system")["data"]["config"]
        before = cluster.writes()
        assert before
        assert run_playbook("bootstrap.yml", cwd=tmp_path, variables=variables).changed == 0
        assert cluster.writes() == before
    finally:
        sandbox("down", folder)


@pytest.mark.skipif(not UNDER_TEST["previous"], reason="needs PREVIOUS_CHARTS, a folder of the releases before")
def test_every_chart_upgrades_from_its_previous_release(tmp_path):
    folder = tmp_path / "releases"
    for source, istio, catalog in [("previous", "1.29.6", "0.5.2"), ("charts", "1.30.3", "0.5.3")]:
        versions = {**dict.fromkeys(ISTIO_CHARTS, istio), "catalog": catalog, "metallb": None, "traefik": None}
        package(UNDER_TEST[source], folder, versions)
    settings = {"sandbox": True, "charts": str(folder)}
    releases = {
        role: sorted(file.stem.rpartition("-")[2] for file in folder.glob(f"{chart}-*.tgz"))
        for role, chart in MAIN_CHARTS.items()
    }

    def configuration(which):
        options = {role: {} if which is None else {"version": both[which]} for role, both in releases.items()}
        options["istio"]["mode"] = "ambient"
        return [addon for role in (*releases, "osba") for addon in declare(role, settings, **options.get(role, {}))]

    def generated():
        names = [("catalog-catalog-webhook-cert", "catalog"), ("osba-tls", "osba")]
        return [cluster.get("secret", *name)["data"] for name in names]

    with start_cluster(tmp_path) as cluster:
        install(cluster, configuration(0))
        certificates = generated()
        # The collection's newer pins alone upgrade nothing.
        assert not install(cluster, configuration(None))["changed"]
        upgraded = install(cluster, configuration(1))
        charts = [addon for addon in upgraded["addons"] if addon["role"] in releases and addon["chart"]]
        assert len(charts) == 8
        for addon in charts:
            assert (addon["version"], addon["changed"]) == (releases[addon["role"]][1], True), addon["name"]
        assert generated() == certificates
        assert_settled(cluster, configuration(None))
