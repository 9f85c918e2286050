"""What needs the cluster's machines: its kubeconfig, validation and rolling updates."""

from __future__ import annotations

import time
from pathlib import Path

from .._base.errors import SlipwayError
from .._base.files import read_text
from .._base.progress import report
from .program import Kops

__all__ = ["export_kubeconfig", "needs_rolling", "roll", "validate"]


def export_kubeconfig(kops: Kops, hours: int, *, keep: str | None) -> str:
    """Each export makes a new certificate, so the file `keep` is used for as long as half of its life is left."""
    kops.kubeconfig.unlink(missing_ok=True)
    kops.run("export", "kubeconfig", f"--admin={hours}h", f"--kubeconfig={kops.kubeconfig}")
    fresh = read_text(kops.kubeconfig)
    if keep and Path(keep).is_file() and time.time() - Path(keep).stat().st_mtime < hours * 1800:
        old = read_text(keep)
        if old.partition("\nusers:")[0] == fresh.partition("\nusers:")[0]:
            return old
    return fresh


def validate(kops: Kops, seconds: int, *, settled: bool) -> None:
    """A cluster that has just changed can pass once and then fail again, so it must pass three times."""
    if not seconds:
        return
    report(f"kops validate cluster, for up to {seconds} s")
    try:
        kops.watch("validate", "cluster", f"--wait={seconds}s", f"--count={1 if settled else 3}")
    except SlipwayError as error:
        raise SlipwayError(
            error.message, hint="The infrastructure is applied. To wait longer: -e provision_kops_validate_timeout=1800"
        ) from None


def needs_rolling(kops: Kops) -> bool:
    return "No rolling-update required" not in kops.run("rolling-update", "cluster")


def roll(kops: Kops, *, control_plane_only: bool) -> None:
    roles = ["--instance-group-roles=control-plane,apiserver"] if control_plane_only else []
    kops.watch("rolling-update", "cluster", "--yes", *roles)
