"""The measurements. Each prints a Markdown table."""

import contextlib
import json
import statistics
import tempfile
import time

from benchmarks.measure import distant, fresh_cluster, measure, median
from benchmarks.tools import BOOTSTRAP, CORE_HELM, SHELL, TASK, TOOLS, playbook
from tests.support.addons import config_map, obj
from tests.support.ansible import run_playbook

START_SECONDS = 10


def table(*rows):
    print()
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def _round(name, workload, samples):
    """A first run on a new server, then reruns: more of them for the tools that most ratios rest on."""
    with fresh_cluster() as (cluster, folder):
        command = TOOLS[name](folder, workload)

        def take(kind, **options):
            samples.setdefault((name, kind), []).append(measure(cluster, command, folder, **options))

        take("first")
        for _rerun in range(3 if name in (SHELL, TASK, BOOTSTRAP) else 1):
            take("rerun")
        if name == TASK:
            with tempfile.TemporaryDirectory() as home:
                take("empty disk", home=home)
        if name in (SHELL, TASK):
            with distant(cluster, folder, 0.05) as kubeconfig:
                take("distant", kubeconfig=kubeconfig)
        cluster.kubectl("delete", "service", "traefik", "--namespace=traefik")
        if len(samples[name, "first"]) == 1:
            take("drift")
            return bool(cluster.get("service", "traefik", "traefik"))
    return None


def peers(workload, rounds):
    samples, repairs = {}, {}
    for _turn in range(rounds):
        for name in TOOLS:
            repairs.setdefault(name, _round(name, workload, samples))
    result = {key: median(taken) for key, taken in samples.items()}
    table(
        [
            "Tool",
            "First run",
            "Rerun",
            "Writes on rerun",
            "Dry runs on rerun",
            "Peak memory",
            "Restores a deleted Service",
        ],
        *(
            [
                name,
                f"{result[name, 'first'].seconds:.1f} s",
                f"{(again := result[name, 'rerun']).seconds:.1f} s",
                f"{again.writes:.0f}",
                f"{again.dry_runs:.0f}",
                f"{max(again.megabytes, result[name, 'first'].megabytes):.0f} MB",
                "yes" if repairs[name] else "no",
            ]
            for name in TOOLS
        ),
    )
    targets = [
        ("Rerun, one task", (TASK, "rerun"), (SHELL, "rerun"), 0.6),
        ("The same with an empty disk", (TASK, "empty disk"), (SHELL, "rerun"), 0.8),
        ("Rerun of bootstrap.yml", (BOOTSTRAP, "rerun"), (SHELL, "rerun"), 1.0),
        ("Rerun of bootstrap.yml", (BOOTSTRAP, "rerun"), (CORE_HELM, "rerun"), 0.6),
        ("First run, one task", (TASK, "first"), (SHELL, "first"), 1.25),
        ("First run, one task", (TASK, "first"), (CORE_HELM, "first"), 0.5),
        ("Rerun with 50 ms on each request", (TASK, "distant"), (SHELL, "distant"), 0.4),
    ]
    table(
        ["Work", "Against", "Ratio", "Target", "Met"],
        *(
            [
                work,
                peer[0],
                f"{(ratio := result[ours].seconds / result[peer].seconds):.2f}",
                limit,
                "yes" if ratio <= limit else "no",
            ]
            for work, ours, peer, limit in targets
        ),
    )


def readiness(workload, rounds):
    """The longest path is two slow workloads: istiod and then its gateway."""

    def first_run(seconds):
        slow = {"podAnnotations": {"sandbox.slipway.dev/start-seconds": str(seconds)}}
        addons = workload.addons(
            istiod=slow, gateway=slow, traefik={"deployment": slow}, metallb={"controller": slow, "speaker": slow}
        )
        for addon in addons:
            addon["needs"] += ["pool"] if addon["name"] in ("traefik", "istio-ingress") else []
        with fresh_cluster(nodes=True) as (cluster, folder):
            return measure(cluster, playbook(folder, [{"slipway.cluster.addons": {"addons": addons}}]), folder).seconds

    at_once, slow = (statistics.median(first_run(seconds) for _turn in range(rounds)) for seconds in (0, START_SECONDS))
    table(
        ["Pods ready at once", f"Pods take {START_SECONDS} s", "Longest path", "Ratio", "Target"],
        [
            f"{at_once:.1f} s",
            f"{slow:.1f} s",
            f"{2 * START_SECONDS} s",
            f"{(slow - at_once) / (2 * START_SECONDS):.2f}",
            1.15,
        ],
    )


def scale(_workload, rounds):
    def objects(count):
        manifests = [config_map(f"item-{number}", text=f"{number:07} " * 1750) for number in range(count)]
        with fresh_cluster() as (cluster, folder):
            (folder / "objects.json").write_text("\n".join(map(json.dumps, manifests)))
            command = playbook(
                folder,
                [
                    {
                        "slipway.cluster.addons": {
                            "addons": [{"name": "many", "namespace": "many", "manifests": ["objects.json"]}]
                        }
                    }
                ],
            )
            return measure(cluster, command, folder), measure(cluster, command, folder)

    def nodes(count):
        with fresh_cluster() as (cluster, folder):
            cluster.apply(*(obj("v1", "Node", f"node-{number}", {"labels": {"pool": "a"}}) for number in range(count)))
            command = playbook(
                folder, [{"slipway.cluster.node_taint": {"selector": "pool=a", "taints": ["a=b:NoSchedule"]}}]
            )
            return measure(cluster, command, folder), measure(cluster, command, folder)

    def medians(run, count):
        return map(median, zip(*(run(count) for _turn in range(rounds)), strict=True))

    rows = []
    for what, run, count in (("objects of 14 kB", objects, 113), ("nodes to taint", nodes, 100)):
        for kind, small, large in zip(
            ("first run", "rerun"), medians(run, count), medians(run, 10 * count), strict=True
        ):
            times = [f"{small.seconds:.1f} s", f"{large.seconds:.1f} s", f"{large.seconds / small.seconds:.1f}"]
            rows.append([f"{count} {what}, {kind}", *times, f"{large.megabytes:.0f} MB"])
    table(["Work", "Time", "Ten times as many", "Ratio", "Peak memory"], *rows)


def fleet(_workload, _rounds):
    """Ten sandboxes from one inventory, with the sample charts."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        hosts = {
            "clusters": {
                "hosts": dict.fromkeys(f"cluster-{number}" for number in range(10)),
                "vars": {"provision_with": "sandbox"},
            }
        }
        inventory = stack.enter_context(tempfile.NamedTemporaryFile("w", dir=folder, suffix=".json"))
        json.dump(hosts, inventory)
        inventory.flush()
        flags = ["--inventory", inventory.name, "--forks=5"]
        removal = {"provision_state": "absent", "slipway_confirm": "{{ inventory_hostname }}"}
        stack.callback(run_playbook, "playbooks/provision.yml", *flags, cwd=folder, variables=removal)
        row = []
        for _turn in range(2):
            start = time.perf_counter()
            changed = run_playbook("bootstrap.yml", *flags, cwd=folder).changed
            row += [f"{time.perf_counter() - start:.0f} s", changed]
    table(["Ten sandboxes, first run", "Changed tasks", "Rerun", "Changed tasks"], row)


SCENARIOS = {scenario.__name__: scenario for scenario in (peers, readiness, scale, fleet)}
