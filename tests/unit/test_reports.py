import re

import pytest

from plugins.plugin_utils._run.markdown import markdown_of
from plugins.plugin_utils._run.pictures import graph, timeline
from plugins.plugin_utils._run.report import report_of
from plugins.plugin_utils._run.summary import summary_text
from tests.support.settings import settings_of

TARGET = {
    "name": "prod",
    "line": "Target prod",
    "stage": "install",
    "steps": ["wait", "addons"],
    "check": False,
    "builds": False,
    "whole": True,
    "options": {"wait": True},
}


def change(action, name, addon="web", **more):
    return {"action": action, "addon": addon, "kind": "Service", "namespace": "shop", "name": name, **more}


def report(changes=(), addons=({"name": "web", "objects": 300},), target=None, **result):
    applied = {"changed": bool(changes), "changes": changes, "addons": addons, **result}
    return report_of(
        {"target": TARGET | (target or {}), "provision": {}, "server": {}, "taints": [], "addons": applied}
    )


def summary(*args, **options):
    return summary_text(report(*args, **options), settings_of(slipway_context="c"))


def test_a_long_summary_is_cut_but_never_hides_a_deletion():
    text = summary([*(change("update", f"s{n}", fields=["spec.a"]) for n in range(50)), change("delete", "old")])
    assert "50 updated, 1 deleted" in text
    assert "deleted: Service shop/old" in text
    assert "and 45 more" in text
    assert len(text.splitlines()) < 12


def test_a_new_addon_is_counted_but_a_repair_is_named():
    addons = [{"name": "web", "objects": 4}]
    assert "shop/" not in summary([change("create", name) for name in "abc"], addons)
    assert "created: Service shop/a" in summary([change("create", "a")], addons)


def test_the_summary_names_a_newer_pin_and_leaves_out_what_was_never_there():
    text = summary(
        [], [{"name": "web", "version": "1.0.0", "newer_version": "2.0.0"}, {"name": "egress", "state": "absent"}]
    )
    assert "web stays at 1.0.0. Set its version to get 2.0.0." in text
    assert "egress" not in text
    assert "simulated" not in text


def test_a_run_that_did_not_wait_is_not_called_ready():
    assert summary(target={"options": {"wait": False}}).startswith("prod is set up")


@pytest.mark.parametrize("addons", [{"failed": True, "changes": [], "plan_digest": "sha256:" + "a" * 64}, {}])
def test_a_failed_plan_offers_nothing_to_apply(addons):
    results = {"target": TARGET | {"check": True}, "provision": {}, "server": {}, "taints": [], "addons": addons}
    assert (report_of(results)["failed"], report_of(results)["plan"]) == (True, "")


@pytest.mark.parametrize(
    "failure",
    [
        {"server": {"failed": True, "msg": "the cause"}},
        {"taints": [{"nodes": []}, {"failed": True, "msg": "the cause"}]},
        {"interim": {"failed": True, "msg": "an item failed", "results": [{"failed": True, "msg": "the cause"}]}},
        {"addons": {"failed": True, "msg": "the cause", "changes": []}},
    ],
)
def test_the_summary_of_a_failed_run_repeats_the_cause(failure):
    results = {"target": TARGET, "provision": {}, "server": {}, "taints": [], "addons": {}, **failure}
    assert summary_text(report_of(results), settings_of()) == "The run on prod failed.\n\nthe cause"


def test_names_and_diffs_stay_text():
    name = "a|b <img src=x> @all\n# head"
    diff = {"before": "x: 1\n", "after": "x: |\n  ```\n  </details>\n", "before_header": "h", "after_header": "h"}
    text = markdown_of(report([change("update", name)], diff=[diff]))
    assert r"shop/a\|b \<img src=x\> \@all \# head" in text
    assert re.search(r"(?s)\n````diff\n.*\+  ```\n\+  </details>\n````\n", text)


def test_the_markdown_fits_a_comment_and_says_what_it_left_out():
    changes = [change("create", f"service-{n}") for n in range(2000)]
    diffs = [{"before": "", "after": "line\n" * 100}] * 2000 + [{"before": "a: 1\n", "after": "a: 2\n"}]
    text = markdown_of(report(changes, diff=diffs))
    assert len(text) < 65_536
    assert "The JSON report lists 1800 more." in text
    assert "+a: 2" in text


def test_the_pictures():
    addons = [
        {
            "name": "end",
            "needs": ["base", "outside"],
            "changes": [change("update", "a")],
            "started": 2.5,
            "finished": 4,
        },
        {"name": "base", "version": '1"]', "changes": [], "started": 0, "finished": 0},
    ]
    lines = graph(addons, check=False).splitlines()
    assert lines[1:6] == [
        '  a0["end<br/>1 updated"]:::changed',
        '  a1["base 1__<br/>unchanged"]:::same',
        '  a2["outside<br/>not in this run"]:::same',
        "  a1 --> a0",
        "  a2 --> a0",
    ]
    assert timeline(addons).splitlines()[-1].endswith(":t0, 0, 1500")
    assert timeline(addons[1:]) == ""
