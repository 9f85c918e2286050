"""One run as a transaction: plan, lock, journal, apply and wait, commit, prune; or roll back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .._base.data import Json, digest
from .._base.deadline import Deadline
from .._base.errors import InputError, SlipwayError
from .._base.masking import scrub
from .._kube.client import Client, in_parallel
from .apply import Applier
from .cluster import Cluster
from .failures import rolled_back, unfinished
from .hooks import run_hooks
from .identity import Identity, read_identity, wanted_identity, write_identity
from .journal import Journal, new_run_id
from .locks import Locks, LostLockError
from .plan import AddonPlan, Findings, GoalSource, Plan
from .planner import make_plan, refuse_problems
from .prune import prune, prune_namespaces
from .record import Head, Record
from .results import describe, refresh
from .undo import undo
from .waiting import awaited, health, wait_until_ready

__all__ = ["Transaction"]

# A run that was ready in its last second must still be able to record that, and a short timeout to roll back.
_LEAST_SECONDS = 60
_PROBE_SECONDS = 8


class Transaction:
    def __init__(self, client: Client | None, params: Mapping[str, Any], goals: GoalSource, *, diff: bool) -> None:
        self._params = params
        self._goals = goals
        self._diff = diff
        self._record = Record(client, params["record_namespace"]) if client else None
        self._identity = self._wanted_identity = Identity()
        reads: list[Callable[[], Any]] = [lambda: Cluster(client), self._read_heads, self._read_identity]
        self._cluster: Cluster
        self._cluster, self._heads, _none = in_parallel(lambda read: read(), reads)

    def _read_heads(self) -> dict[str, Head]:
        return self._record.heads() if self._record else {}

    def _read_identity(self) -> None:
        if self._record:
            params = self._params
            self._identity = read_identity(self._record)
            self._wanted_identity = wanted_identity(
                self._identity,
                name=params["cluster_name"] or "",
                rename=params["rename_cluster"],
                protected=params.get("protected"),
                server=self._record.client.transport.server,
            )

    def _plan(self) -> tuple[Plan, Json]:
        params, findings = self._params, Findings()
        goals = self._goals(self._cluster, self._record, self._heads, findings)
        options = {"adopt": params.get("adopt", False), "prune": params.get("prune", True)}
        plan = make_plan(self._cluster, self._record, self._heads, goals, findings, **options)
        findings.problems = list(map(scrub, findings.problems))
        findings.unchecked = list(map(scrub, findings.unchecked))
        refuse_problems(findings)
        result = describe(self._cluster, plan, diff=self._diff)
        held, wanted = self._identity, self._wanted_identity
        renamed = bool(held.name and wanted.name != held.name)
        if renamed or (held.protected and not wanted.protected):
            result["plan_digest"] = digest([result["plan_digest"], wanted.name, wanted.protected])
        if params["expected_plan"] and params["expected_plan"] != result["plan_digest"]:
            raise InputError(
                f"The plan is no longer the expected one: it is {result['plan_digest']}, "
                f"not {params['expected_plan']}. Nothing was written.",
                hint="The input or the cluster has changed. Run in check mode again, and review the new plan.",
                result={key: result[key] for key in ("changes", "plan_digest", "unchecked")},
            )
        # A cluster learns its name with the first write. That alone is no reason for one.
        result["changed"] |= wanted.protected != held.protected or renamed
        return plan, result

    def _warnings(self, plan: Plan) -> list[str]:
        return sorted({*plan.findings.warnings, *(self._record.warnings if self._record else ())})

    def preview(self) -> Json:
        plan, result = self._plan()
        settled = {addon.name: addon.revision for addon in plan.addons if addon.goal.revision and not addon.writes}
        for name, revision in {**plan.outside, **settled}.items() if self._params["wait"] else ():
            plan.findings.warnings += [f"{name} is not healthy: {text}" for text in health(self._cluster, revision)]
        return {**result, "warnings": self._warnings(plan)}

    def run(self) -> Json:
        plan, result = self._plan()
        cluster, wait = self._cluster, self._params["wait"]
        for name, revision in plan.outside.items() if wait else ():
            cluster.prefetch(awaited(revision))
            wait_until_ready(
                cluster, f"{name}, which this run needs,", awaited(revision), revision.policy.ready_conditions
            )
        if self._record and (result["changed"] or any(addon.has_work for addon in plan.addons)):
            plan, result = self._locked(self._record, plan, result)
        else:
            Applier(cluster, plan, wait=wait, confirm_lock=lambda _names: None).run()
        refresh(cluster, plan, result)
        return {**result, "warnings": self._warnings(plan)}

    def _locked(self, record: Record, plan: Plan, result: Json) -> tuple[Plan, Json]:
        client, params = record.client, self._params
        record.ensure_namespace()
        run_id = new_run_id(self._heads.values())
        with Locks(client, record.namespace, run_id) as locks:
            names = {addon.name for addon in plan.addons if addon.goal.revision or addon.has_work}
            locks.acquire(
                names, timeout=client.deadline.remaining if params["lock_timeout"] is None else params["lock_timeout"]
            )
            client.before_write = locks.guard
            now = record.heads()
            if any(now.get(name) != self._heads.get(name) for name in names):
                # Another run got in between, so all that was read is stale.
                self._heads, run_id = now, new_run_id(now.values())
                self._cluster.forget()
                self._read_identity()
                plan, result = self._plan()
            busy = [addon for addon in plan.addons if addon.has_work]
            if unlocked := sorted({addon.name for addon in busy} - names):
                raise SlipwayError(f"Another run has just changed {', '.join(unlocked)}.", hint="Run again.")
            if self._wanted_identity != self._identity:
                write_identity(record, self._wanted_identity)
            result["run_id"] = run_id if busy else None
            try:
                self._carry_out(plan, busy, Journal(self._cluster, record, run_id), locks)
            except SlipwayError as error:
                # Ansible prints a failed task's whole result, so it holds only what still matters.
                brief = {key: result[key] for key in ("changed", "changes", "plan_digest", "run_id", "unchecked")}
                error.result = {**brief, "rolled_back": False, **error.result, "warnings": self._warnings(plan)}
                raise
        return plan, result

    def _extend_deadline(self, seconds: float) -> None:
        self._cluster.client.deadline = Deadline(max(seconds, _LEAST_SECONDS))

    def _carry_out(self, plan: Plan, busy: list[AddonPlan], journal: Journal, locks: Locks) -> None:
        cluster, wait = self._cluster, self._params["wait"]
        in_parallel(journal.open, busy)
        try:
            Applier(cluster, plan, wait=wait, confirm_lock=locks.confirm).run()
        except LostLockError:
            raise
        except SlipwayError as failure:
            raise self._after_failure(failure, busy, journal, locks) from failure
        self._extend_deadline(cluster.client.deadline.remaining)
        locks.confirm()
        try:
            in_parallel(journal.commit, busy)
            for addon in (addon for addon in reversed(busy) if addon.removals or addon.event == "delete"):
                if addon.goal.revision:
                    prune(cluster, addon, wait=wait)
                    continue
                run_hooks(cluster, addon.name, addon.hooks("pre"), "pre-delete")
                journal.begin_deleting(addon)
                prune(cluster, addon, wait=wait)
                run_hooks(cluster, addon.name, addon.hooks("post"), "post-delete")
            prune_namespaces(cluster, busy, wait=wait)
            in_parallel(journal.close, busy)
        except LostLockError:
            raise
        except SlipwayError as error:
            raise SlipwayError(
                str(error), hint="All that was to be applied is in place. The next run deletes the rest."
            ) from error

    def _after_failure(
        self, failure: SlipwayError, busy: list[AddonPlan], journal: Journal, locks: Locks
    ) -> SlipwayError:
        keep = self._params["on_failure"] == "keep"
        try:
            # If the server is what has failed, a rollback would only wait out a second timeout.
            self._cluster.client.deadline = Deadline(_PROBE_SECONDS)
            locks.confirm()
            self._extend_deadline(self._params["timeout"])
            outcome = None if keep else undo(self._cluster, busy, journal.undo, wait=self._params["wait"])
            self._extend_deadline(0)
            whole = {
                addon.name: outcome.steps.get(addon.name, [])
                for addon in busy
                if outcome and addon.name not in outcome.errors
            }
            in_parallel(lambda addon: journal.abandon(addon, whole.get(addon.name)), busy)
        except SlipwayError as error:
            return unfinished(failure, f"The run could not be {'recorded' if keep else 'rolled back'}: {error.message}")
        return (
            rolled_back(failure, outcome)
            if outcome
            else unfinished(failure, "All was left as it is (on_failure: keep).")
        )
