"""What a run writes into the record, and when: its intent before any object, its result after all."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from .._base.data import Json, dig
from .cluster import Cluster
from .plan import AddonPlan, Step
from .record import DamagedRecordError, Head, Record, pack_refs, unpack_refs
from .removal import PRUNE_OFF
from .undo import undo_entries

__all__ = ["Journal", "new_run_id"]

_STAMP = "%Y%m%d-%H%M%S"


def new_run_id(heads: Iterable[Head]) -> str:
    """Run ids sort by time, and a new one sorts last even if this machine's clock is behind."""
    now = datetime.now(UTC).replace(tzinfo=None)
    for run in (run for head in heads for run in (*head.runs, head.journal or {})):
        if stamp := re.match(r"\d{8}-\d{6}", run.get("run_id", "")):
            now = max(now, datetime.strptime(stamp[0], _STAMP) + timedelta(seconds=1))
    return f"{now.strftime(_STAMP)}-{secrets.token_hex(2)}"


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _leaves_volume(addon: AddonPlan) -> bool:
    """A StatefulSet's claims outlive it, though no render lists them."""
    claims = any(dig(manifest.obj, "spec", "volumeClaimTemplates") for manifest in addon.revision.objects)
    return claims or any(ref.kind == "PersistentVolumeClaim" for ref in unpack_refs(addon.head.retained))


class Journal:
    def __init__(self, cluster: Cluster, record: Record, run_id: str) -> None:
        self._cluster = cluster
        self._record = record
        self.run_id = run_id
        #: For each add-on, the objects as they were.
        self.undo: dict[str, list[Json]] = {}

    def open(self, addon: AddonPlan) -> None:
        """From here on the record lists every object that may exist, whenever the run dies."""
        head, goal, record = addon.head, addon.goal, self._record
        unfinished = head.journal if dig(head.journal, "phase") == "applying" else None
        try:
            earlier = record.load(unfinished["undo"]) if unfinished and unfinished["undo"] else []
        except DamagedRecordError:
            earlier = []
        entries = self.undo[addon.name] = undo_entries(self._cluster, addon, earlier)
        pending = None
        if goal.revision:
            pending = (goal.pointer or record.store_revision(goal.revision)) if addon.is_new_revision else head.current
        if unfinished and not any(run["run_id"] == unfinished["run_id"] for run in head.runs):
            head.log(unfinished["run_id"], _now(), "interrupted")
        deleting = not goal.revision and dig(head.journal, "phase") == "deleting"
        head.journal = {
            "run_id": self.run_id,
            "phase": "deleting" if deleting else "applying",
            "event": addon.event,
            "pending": pending,
            "undo": record.store(addon.name, entries) if entries else [],
            "leftovers": unfinished["leftovers"] if unfinished else head.leftovers,
        }
        refs = [step.ref for step in (*addon.writes, *addon.removals)]
        refs += [hook.ref for hook in (*addon.hooks("pre"), *addon.hooks("post"))]
        head.leftovers = pack_refs([*unpack_refs(head.leftovers), *refs])
        head.adopted = goal.release.key if goal.release else head.adopted
        if not head.current:
            head.role, head.namespace = addon.revision.role, addon.revision.namespace
        record.save(head)

    def commit(self, addon: AddonPlan) -> None:
        """Make the new revision the current one. What is left to prune stays listed."""
        head, revision = addon.head, addon.goal.revision
        if not revision:
            return
        first = "installed" if addon.event == "install" else "adopted"
        outcome = "repaired" if not addon.is_new_revision else "updated" if head.current else first
        head.role, head.namespace, head.needs = revision.role, revision.namespace, revision.needs
        head.current, head.spare = dig(head.journal, "pending"), None
        head.verified = [step.verified for step in addon.steps if step.verified]
        head.log(self.run_id, _now(), outcome)
        self._settle(addon, ("delete", "update"))
        head.journal = (
            {"run_id": self.run_id, "phase": "pruning"}
            if any(step.action != "retain" for step in addon.removals)
            else None
        )
        self._record.save(head)

    def begin_deleting(self, addon: AddonPlan) -> None:
        """The pre-delete hooks have run, and must not run again once their service account is gone."""
        addon.head.journal = {"run_id": self.run_id, "phase": "deleting"}
        self._record.save(addon.head)

    def close(self, addon: AddonPlan) -> None:
        head = addon.head
        if head.journal:
            self._settle(addon, ())
            if not addon.goal.revision and head.current:
                removed, head.current, head.verified = head.current, None, []
                head.spare = removed if _leaves_volume(addon) else None
                head.log(self.run_id, _now(), "removed")
            head.journal = None
            self._record.save(head)
        self._record.sweep(head, whole="history" in addon.goal.purge and not addon.goal.revision)

    def abandon(self, addon: AddonPlan, undone: list[Step] | None) -> None:
        """After a failure. With nothing `undone` the journal stays open, for the next run or a rollback to finish."""
        head = addon.head
        head.log(self.run_id, _now(), "failed" if undone is None else "rolled back")
        if undone is not None and head.journal and head.journal["phase"] == "applying":
            head.retained = pack_refs(
                [*unpack_refs(head.retained), *(step.ref for step in undone if step.action == "retain")]
            )
            head.spare = head.journal["pending"] if not head.current and _leaves_volume(addon) else head.spare
            head.leftovers, head.journal = head.journal["leftovers"], None
        self._record.save(head)
        self._record.sweep(head)

    def _settle(self, addon: AddonPlan, unfinished: tuple[str, ...]) -> None:
        head = addon.head
        due = [step.ref for step in addon.removals if step.action in unfinished or step.reason == PRUNE_OFF]
        gone = {step.ref for step in addon.steps} | {step.ref for step in addon.removals if step.action == "delete"}
        protected = [step.ref for step in addon.removals if step.action == "retain" and step.reason != PRUNE_OFF]
        head.leftovers = pack_refs(due)
        head.retained = pack_refs([*(ref for ref in unpack_refs(head.retained) if ref not in gone), *protected])
