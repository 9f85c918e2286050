"""A host's variables as a task would see them, without running Ansible."""

from plugins.plugin_utils._settings import resolve


def variables_of(hosts=None, **given):
    """`hosts` maps groups to host names. The host is the first of them, or the implicit localhost."""
    everyone = [host for members in (hosts or {}).values() for host in members]
    groups = {"all": everyone, **(hosts or {})}
    return {"groups": groups, "inventory_hostname": (everyone or ["localhost"])[0], "_slipway_local": True, **given}


def settings_of(hosts=None, environ=None, **given):
    return resolve(variables_of(hosts, **given), environ or {})
