import pytest

from plugins.module_utils._base.errors import InputError
from plugins.plugin_utils._run.plays import promotion_hosts
from plugins.plugin_utils._run.release import check_release, pinned, release_of
from plugins.plugin_utils._run.weights import wanted_weights

STAGING = [
    {"name": "traefik", "version": "41.3.0", "images": ["docker.io/traefik:v3.7"]},
    {"name": "shop", "version": None, "images": ["stage.example.org/team/shop:2"]},
]
RELEASE = release_of({"stage": STAGING})


def test_an_open_version_becomes_stagings_and_a_set_one_stays():
    declared = [{"name": "traefik", "chart": "traefik"}, {"name": "shop"}]
    assert pinned(declared, RELEASE) == [{**declared[0], "version": "41.3.0"}, declared[1]]
    assert pinned([{**declared[0], "version": "40.0.0"}], RELEASE)[0]["version"] == "40.0.0"
    assert pinned(declared, {**RELEASE, "exempt": ["traefik"]}) == declared


@pytest.mark.parametrize(
    ("planned", "message"),
    [
        ({"name": "traefik", "version": "40.0.0"}, "chart version 40.0.0, but staging has 41.3.0"),
        ({"name": "shop", "images": ["stage.example.org/team/shop:3"]}, "shop:3, but staging has .*shop:2"),
        ({"name": "new", "images": ["new:1"]}, "staging does not have it"),
    ],
)
def test_production_must_match_unless_exempt(planned, message):
    with pytest.raises(InputError, match=f"(?s){message}.*-e promote_exempt={planned['name']}"):
        check_release([planned], RELEASE)
    check_release([planned], {**RELEASE, "exempt": [planned["name"]]})


def test_another_registry_and_plain_configuration_may_differ():
    planned = [
        {"name": "traefik", "version": "41.3.0", "images": ["mirror.example.org/library/traefik:v3.7"]},
        {"name": "shop", "images": ["prod.example.org/team/shop:2"]},
        {"name": "quota", "images": []},
    ]
    assert check_release(planned, RELEASE) is None


def test_staging_must_agree_with_itself():
    with pytest.raises(InputError, match="two versions of traefik"):
        release_of({"one": STAGING, "two": [{**STAGING[0], "version": "40.0.0"}]})


def weights(now, **given):
    return wanted_weights({"groups": {"clusters": ["blue", "green"]}, "provision_outputs": {"weights": now}, **given})


def test_weights():
    assert weights({}, switch_to="blue") == {"blue": 100, "green": 0}
    assert weights({"blue": 100, "green": 0}, switch_to="green", switch_weight="10") == {"blue": 90, "green": 10}
    assert weights({"blue": 0, "green": 100}, switch_to="green", switch_weight="") == {"blue": 0, "green": 100}


@pytest.mark.parametrize(
    ("now", "given", "remedy"),
    [
        ({"blue": 100, "green": 0}, {}, "-e switch_to=green"),
        ({"blue": 0, "green": 100}, {"switch_to": "green", "switch_weight": 60}, "switch_to=blue -e switch_weight=40"),
        ({}, {"switch_to": "green", "switch_weight": 60}, "-e switch_weight=100"),
        ({}, {"switch_to": "green", "switch_weight": 101}, "between 0 and 100"),
        ({}, {"switch_to": "green", "switch_clusters": "green,red"}, "-e switch_clusters="),
    ],
)
def test_no_traffic_goes_to_a_cluster_that_was_not_named_and_verified(now, given, remedy):
    with pytest.raises(InputError, match=remedy):
        weights(now, **given)


def test_an_applied_stack_without_the_weights_output_is_not_taken_for_a_new_one():
    with pytest.raises(InputError, match="no output `weights`"):
        wanted_weights({"groups": {"clusters": ["blue", "green"]}, "provision_outputs": {"database": "shop"}})


@pytest.mark.parametrize(
    ("stage", "check", "plays"),
    [
        (None, False, "preview stage verify plan apply"),
        (" staging ", False, "preview stage verify plan"),
        ("production", False, "plan apply"),
        ("", True, "preview stage"),
        ("production", True, "plan"),
    ],
)
def test_the_plays_of_each_stage(stage, check, plays):
    every = ("preview", "stage", "verify", "plan", "apply")
    assert [play for play in every if promotion_hosts(play, stage, check) != "!all"] == plays.split()
