"""Which steps a stage takes on one host. The roles include just those, so that no skipped task is shown."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ...module_utils._base.data import Json
from ...module_utils._base.errors import InputError
from ...module_utils._kube.kubeconfig import resolve as resolve_target
from .._cluster_choice import is_set
from .._convert import as_bool, as_choice, as_text, as_texts
from .._settings import Settings
from .._variables import NotYetKnownError
from .approval import LATER, PLAN_AGAIN, STRICT_ARP, Plan, expected_plan, taints_digest
from .declared import ROLES, declared_addons, declared_taints
from .files import find_file
from .preflight import check_addons

__all__ = ["Stages"]

_STATES = ("present", "absent", "outputs", "unlock")


@dataclass(frozen=True)
class Stages:
    """Each public method is one stage, and returns what its tasks need. That is registered, so it holds no secret."""

    variables: Mapping[str, Any]
    settings: Settings
    check: bool

    def validate(self) -> Json:
        """Check all that does not wait for the stack's outputs."""
        with contextlib.suppress(NotYetKnownError):
            declared_taints(self.variables, self.settings)
        check_addons(declared_addons(self.variables, self.settings, known_only=True), self.variables, self.settings)
        return {}

    def provision(self, state: str) -> Json:
        state = as_choice(state, "provision_state", _STATES, "present")
        if state == "present" and self.settings.only:
            state = "outputs"
        writes = state in ("present", "absent")
        idle = self.settings.provision_with == "existing" or (self.settings.sandbox and not writes)
        plan = expected_plan(self.variables) if writes and not idle else Plan()
        _require_part(plan, plan.infra, "the infrastructure")
        if state == "absent":
            self._confirm()
        addons_follow = all(f"{role}_addons" in self.variables for role in ROLES)
        if state == "present" and not idle and addons_follow:
            _require_part(plan, plan.addons or plan.render, "the add-ons")
            self.validate()
            if plan and plan.addons != LATER:
                self._proxy_part(plan, declared_addons(self.variables, self.settings, known_only=True))
        provisioner = "existing" if idle else self.settings.provision_with
        reads_others = provisioner not in ("existing", "sandbox") and self.variables.get("provision_upstream")
        return {
            "provisioner": provisioner,
            "steps": ["upstream", provisioner] if reads_others else [provisioner],
            "state": state,
            "expected": asdict(plan),
        }

    def install(self) -> Json:
        plan = expected_plan(self.variables)
        _require_part(plan, plan.addons or plan.render, "the add-ons")
        if plan.addons == LATER:
            return self._later("The approved plan has no add-ons in it yet. Plan again for them.")
        try:
            addons = declared_addons(self.variables, self.settings)
            taints = declared_taints(self.variables, self.settings)
        except NotYetKnownError as error:
            if not self.check:
                raise
            return self._later(f"The add-ons can be planned only when the infrastructure is there. {error.message}")
        check_addons(addons, self.variables, self.settings)
        proxy = self._proxy_part(plan, addons)
        missing = self._missing()
        # Only a cluster that the run would build may be missing from a plan.
        if missing and (not self.check or self.settings.provision_with == "existing"):
            raise missing
        if self.check and not missing and self._provisioned.get("revived"):
            return self._later("The sandbox is stopped, so its add-ons cannot be read. A real run starts it again.")
        if self.check:
            taints = _without_waiting(taints)
        if plan.render and plan.taints != taints_digest(_without_waiting(taints)):
            raise InputError("The taints are no longer those of the approved plan.", hint=PLAN_AGAIN)
        steps = ["offline"] if missing else self._live_steps(plan, addons, taints)
        return {
            "steps": steps,
            "proxy": proxy,
            "taints": taints,
            "declared_taints": _without_waiting(taints),
            "expected": asdict(replace(plan, taints="") if plan.render else plan),
            "options": {**self._options(plan), "adopt": self.settings.adopt, "protected": self.settings.protected},
            "whole": not self.settings.only and "bootstrap_install" not in self.variables,
        }

    def status(self) -> Json:
        self._require_cluster()
        taints = _without_waiting(declared_taints(self.variables, self.settings))
        return {
            "steps": ["read", *["compare_taints"] * bool(taints)],
            "taints": taints,
            "options": self._options(Plan()),
        }

    def verify(self) -> Json:
        name = as_text(self.variables.get("slipway_verify"), "slipway_verify")
        return {**self.status(), "own_checks": name and str(find_file(name, self.variables, "slipway_verify"))}

    def rollback(self) -> Json:
        self._require_cluster()
        plan = expected_plan(self.variables)
        _require_part(plan, plan.addons, "the add-ons")
        return {
            "to": as_text(self.variables.get("slipway_rollback_to"), "slipway_rollback_to"),
            "options": self._options(plan),
        }

    def uninstall(self) -> Json:
        self._confirm()
        plan = expected_plan(self.variables)
        if self.settings.provision_with != "existing":
            _require_part(plan, plan.infra, "the infrastructure")
        missing = self._missing()
        named = not self.settings.sandbox and is_set(self.variables, "slipway_kubeconfig")
        if missing and named and not as_bool(self.variables.get("slipway_assume_gone"), "slipway_assume_gone"):
            # A job with an empty disk, or a typo, says nothing about the cluster, which may be live and protected.
            raise InputError(missing.message, hint="If the cluster is gone: -e slipway_assume_gone=true")
        return {
            "steps": ["nothing" if missing else "find"],
            "expected": asdict(plan),
            "options": {**self._options(plan), "wait": True, "on_failure": "keep"},
        }

    @property
    def _provisioned(self) -> Mapping[str, Any]:
        return self.variables.get("provision_result") or {}

    def _live_steps(self, plan: Plan, addons: list[Json], taints: list[Json]) -> list[str]:
        wanted = {
            "approved_offline": bool(plan.render),
            "wait": True,
            "rehearse": self.settings.rehearse,
            "taints_and_addons" if taints else "addons": True,
            "strict_arp": self._sets_strict_arp(addons) and "bootstrap_install" not in self.variables,
        }
        return [step for step, needed in wanted.items() if needed]

    def _sets_strict_arp(self, addons: list[Json]) -> bool:
        has_metallb = any(addon["name"] == "metallb-controller" and addon.get("state") != "absent" for addon in addons)
        return has_metallb and self.variables.get("metallb_strict_arp") == "set"

    def _proxy_part(self, plan: Plan, addons: list[Json]) -> str:
        """The part of this run's plan that stands for kube-proxy. An approved plan must have it too."""
        if not self._sets_strict_arp(addons):
            return ""
        _require_part(plan, plan.proxy, "metallb_strict_arp: set")
        return STRICT_ARP

    def _later(self, reason: str) -> Json:
        if self.variables.get("bootstrap_release"):
            raise InputError(
                reason, hint=f"Before promoting, run provision.yml --limit {self.variables['inventory_hostname']}"
            )
        return {"steps": ["nothing"], "later": reason}

    def _require_cluster(self) -> None:
        if missing := self._missing():
            raise missing

    def _options(self, plan: Plan) -> Json:
        """Those that `addons` and `addons_rollback` share."""
        return {
            "expected_plan": plan.addons or None,
            "cluster_name": self.settings.name,
            "rename_cluster": self.settings.rename,
            "record_namespace": self.settings.record_namespace,
            "on_failure": self.settings.on_failure,
            "wait": self.settings.wait,
            "timeout": self.settings.timeout,
        }

    def _missing(self) -> InputError | None:
        """Why there is no cluster to talk to. A file left by an earlier cluster does not count as one."""
        settings, file = self.settings, self.settings.connection.get("kubeconfig")
        own = file == settings.kubeconfig and (settings.sandbox or not is_set(self.variables, "slipway_kubeconfig"))
        absent = isinstance(file, str) and settings.local and not Path(file).exists()
        if own and (absent or self._provisioned.get("kubeconfig", file) is None):
            if settings.sandbox:
                return InputError(f"There is no sandbox in {settings.host_dir}.", hint="bootstrap.yml starts one.")
            return InputError(
                f"There is no kubeconfig for {settings.name}: its stack was never applied, "
                "or has no output `kubeconfig`.",
                hint="Run bootstrap.yml, add that output, or name the cluster: -e slipway_kubeconfig=FILE",
            )
        if absent:
            return InputError(f"slipway_kubeconfig names {file}, which does not exist.")
        if settings.local and settings.connection.keys() == {"context"}:
            if os.environ.get("K8S_AUTH_HOST", "").strip():
                raise InputError(
                    "slipway_context and K8S_AUTH_HOST both name a cluster.",
                    hint="Unset one, or add -e slipway_kubeconfig=FILE",
                )
            if self.check and self._provisioned.get("changed"):
                try:
                    resolve_target(settings.connection)
                except InputError as error:
                    return error
        return None

    def _confirm(self) -> None:
        name = self.settings.name
        if self.settings.only:
            raise InputError(
                "A cluster is destroyed whole, so slipway_only cannot apply.",
                hint=f"To uninstall add-ons, run addons.yml with -e bootstrap_remove={','.join(self.settings.only)}",
            )
        if self.settings.protected:
            raise InputError(f"{name} is protected.", hint="To destroy it anyway: -e slipway_protected=false")
        confirmed = as_texts(self.variables.get("slipway_confirm"), "slipway_confirm")
        if name not in confirmed and not self.check:
            raise InputError(
                f"Destroying {name} needs its name as confirmation. Nothing was destroyed on any host.",
                hint=f"Leave it out with --limit, or confirm: -e slipway_confirm={name}",
            )


def _require_part(plan: Plan, part: str, title: str) -> None:
    if plan and not part:
        raise InputError(f"The approved plan does not cover {title}.", hint=PLAN_AGAIN)


def _without_waiting(taints: list[Json]) -> list[Json]:
    """A run that only looks must not wait for nodes which the plan has yet to create."""
    return [{key: value for key, value in item.items() if key != "min_nodes"} for item in taints]
