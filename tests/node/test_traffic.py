"""Requests through the real Traefik to a real web server, before, during and after a change."""

import contextlib
import threading

from tests.node import network
from tests.node.site import HOST, web_image
from tests.support.cluster import eventually


def serves(site, **options):
    # Traefik and kube-proxy learn of a ready pod a moment after the run does.
    return eventually(lambda: site.visit(**options) == (200, f"version {site.version}"), timeout=30)


@contextlib.contextmanager
def visitor(site):
    """The answers to ten requests a second."""
    answers, done, entrance = [], threading.Event(), site.entrance(80)

    def keep_asking():
        while not done.wait(0.1):
            answers.append(network.fetch(*entrance, HOST))

    thread = threading.Thread(target=keep_asking)
    thread.start()
    try:
        yield answers
    finally:
        done.set()
        thread.join()


def test_http_passes_through(site):
    assert serves(site)
    assert site.visit(host="other.example.test")[0] == 404


def test_https_passes_through_with_the_given_certificate(site):
    assert serves(site, secure=True)


def test_a_bad_image_is_diagnosed_and_rolled_back_while_the_old_pods_answer(site):
    def ready_pods():
        pods = site.node.get("pods", namespace="shop")["items"]
        return {pod["metadata"]["uid"] for pod in pods if pod["status"]["phase"] == "Running"}

    assert serves(site)
    before = ready_pods()
    with visitor(site) as answers:
        failed = site.bootstrap(image=web_image("missing"), slipway_timeout=90, fails=True)
    print(failed.output)
    assert "Deployment shop/shop" in failed.output
    assert "ImagePullBackOff" in failed.output or "ErrImagePull" in failed.output
    assert web_image("missing") in failed.output
    assert set(answers) == {(200, f"version {site.version}")}
    template = site.node.get("deployment", "shop", "shop")["spec"]["template"]
    assert template["spec"]["containers"][0]["image"] == web_image(site.version)
    assert ready_pods() == before


def test_an_upgrade_drops_no_request(site):
    assert serves(site)
    with visitor(site) as answers:
        site.version = "2"
        assert site.bootstrap().changed
        eventually(lambda: len(site.node.get("pods", namespace="shop")["items"]) == 2)
    assert set(answers) == {(200, "version 1"), (200, "version 2")}
    assert answers[-1] == (200, "version 2")


def test_a_rerun_writes_nothing(site):
    """This comes last, when every controller has had the time to rewrite its fields."""
    before = len(site.node.writes())
    assert site.bootstrap().changed == 0
    assert site.node.writes()[before:] == []
