"""Pruning and removing."""

from tests.support.addons import actions, config_map, deployment, hook, job, obj, widget_crd

KEEP = {"annotations": {"helm.sh/resource-policy": "keep"}}
CLAIM = obj(
    "v1",
    "PersistentVolumeClaim",
    "data",
    spec={"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Mi"}}},
)


def test_containers_and_kept_objects_survive_until_purged(site):
    extra = obj("v1", "Namespace", f"{site.namespace}-extra")
    away = config_map("away", {"namespace": extra["metadata"]["name"]})
    site.run(
        site.addon("app", config_map("stays"), config_map("kept", KEEP), CLAIM, widget_crd(site.group), extra, away)
    )
    app = site.addon("app", config_map("stays"))

    pruned = site.run(app)

    assert sorted(actions(pruned)) == [
        "delete ConfigMap away",
        "retain ConfigMap kept",
        f"retain CustomResourceDefinition widgets.{site.group}",
        "retain PersistentVolumeClaim data",
    ]
    assert site.cluster.get("configmap", "away", extra["metadata"]["name"]) is None
    assert len(site.unchanged(app)["addons"][0]["retained"]) == 4
    assert actions(site.run({"name": "app", "state": "absent"})) == ["delete ConfigMap stays"]
    assert site.names("configmaps,pvc") == ["data", "kept"]
    site.unchanged({"name": "app", "state": "absent"})

    site.run(
        {
            "name": "app",
            "state": "absent",
            "purge": ["keep", "PersistentVolumeClaim", "CustomResourceDefinition", "history"],
        }
    )
    assert site.names("configmaps,pvc") == []
    assert site.cluster.get("crd", f"widgets.{site.group}") is None
    assert site.cluster.get("secrets", namespace=f"{site.namespace}-record")["items"] == []


def test_prune_reaches_only_what_is_still_the_add_ons_own(site):
    site.run(
        site.addon("a", config_map("a"), config_map("moves"), config_map("replaced")),
        site.addon("b", config_map("b")),
        site.addon("c", config_map("c")),
    )
    moving = site.get("configmap", "moves")["metadata"]["uid"]
    site.kubectl("delete", "configmap", "replaced")
    site.kubectl("create", "configmap", "replaced")
    taker = site.addon("b", config_map("b"), config_map("moves"))
    assert "belongs to the add-on a" in site.quiet(taker, fails=True)["msg"]

    result = site.run(site.addon("a", config_map("a")), taker)

    assert (actions(result), result["others"]) == (["update ConfigMap moves"], ["c"])
    assert site.names("configmaps") == ["a", "b", "c", "moves", "replaced"]
    site.run({"name": "a", "state": "absent"})
    assert site.get("configmap", "moves")["metadata"]["uid"] == moving


def test_nothing_is_pruned_by_an_empty_render_a_failed_run_or_with_prune_off(site):
    site.run(site.addon("app", config_map("old")))

    assert "it has no object" in site.quiet(site.addon("app"), fails=True)["msg"]
    site.run(site.addon("app", deployment("bad", simulate="InvalidImageName")), on_failure="keep", fails=True)
    assert site.names("configmaps,deployments") == ["bad", "old"]
    new = site.addon("app", config_map("new"))
    site.run(new, prune=False)
    assert not site.quiet(new, prune=False)["changed"]
    assert site.names("configmaps,deployments") == ["bad", "new", "old"]

    site.run(site.addon("app", allow_empty=True))
    assert site.names("configmaps,deployments") == []


def test_a_purged_namespace_goes_after_every_add_on_in_it(site):
    base = site.addon("base", config_map("base"), job("tidy", hook("pre-delete")), role="stack")
    site.run(base, site.addon("top", config_map("top"), role="stack", needs=["base"]))

    site.run({"name": "stack", "state": "absent", "purge": ["Namespace"]})

    assert site.cluster.get("namespace", site.namespace) is None


def test_a_role_is_removed_in_reverse_order_and_a_shared_namespace_only_loses_labels(site):
    site.create_namespace()
    base = site.addon("base", config_map("base"), role="stack", namespace_labels={"mesh": "on"})
    site.run(base, site.addon("top", config_map("top"), role="stack", needs=["base"]))
    assert site.cluster.get("namespace", site.namespace)["metadata"]["labels"]["mesh"] == "on"

    removed = site.run({"name": "stack", "state": "absent", "purge": ["Namespace"]})

    assert actions(removed) == ["delete ConfigMap top", "delete ConfigMap base"]
    assert site.cluster.get("namespace", site.namespace)["metadata"]["labels"] == {
        "kubernetes.io/metadata.name": site.namespace
    }


def test_purge_spares_a_namespace_with_a_volume_or_another_add_ons_object(site):
    guest = {"name": "guest", "manifests": [config_map("guest", {"namespace": site.namespace})]}
    site.run(site.addon("app", CLAIM), guest)
    purge = {"name": "app", "state": "absent", "purge": ["Namespace"]}

    assert site.run(purge, check=True)["changes"][-1]["reason"] == "it is still in use"
    assert (
        "it holds PersistentVolumeClaim"
        in site.run(purge, {"name": "guest", "state": "absent"})["changes"][-1]["reason"]
    )
    assert site.names("pvc") == ["data"]
