"""A kops cluster from start to end: network stack, manifests, state store, the cluster's stack, kubeconfig."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from .._base.data import Json, dig
from .._base.errors import InputError
from .._base.files import private_dir, scratch_dir, write_file
from .._base.progress import report
from .._terraform.location import declared_backend
from .._terraform.locks import unlock
from .._terraform.options import Options
from .._terraform.outputs import deliver
from .._terraform.plan import Change, Plan
from .._terraform.sources import copy_stack
from .._terraform.stack import open_stack, run_stack
from .._terraform.stages import Stages, in_stages
from .._terraform.verdict import guard
from .checks import identity
from .generated import generate, publish
from .inputs import Inputs, expand
from .program import Kops, find_kops
from .render import render
from .running import export_kubeconfig, needs_rolling, roll, validate
from .store import Revision, has_keys, revise, stored

__all__ = ["Settings", "run_kops"]

_BALANCER = re.compile(r"aws_e?lb\.api-")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options that only the `kops` module has."""

    state_store: str | None
    out_dir: str | None
    cluster_backend: Json
    validate_timeout: int
    admin_hours: int
    rolling_update: bool


def run_kops(options: Options, inputs: Inputs, settings: Settings) -> Json:
    """The result of the `kops` module."""
    binary = find_kops(inputs.kops_binary)
    if options.state == "present" and not expand(inputs.templates):
        raise InputError("kops needs templates.", hint="Pass -e provision_kops_templates=FOLDER")
    expand([*inputs.snippets, *inputs.values_files, *inputs.crds])

    def flow(stages: Stages) -> Json:
        with scratch_dir() as scratch:
            return _Run(stages, inputs, settings, binary, scratch).result()

    return in_stages(flow, options)


class _Run:
    def __init__(self, stages: Stages, inputs: Inputs, settings: Settings, binary: str, scratch: Path) -> None:
        self.stages, self.options, self.inputs, self.settings = stages, stages.options, inputs, settings
        self.kops = Kops(binary=binary, name="", scratch=scratch)
        self.home = Path(self.options.work_dir or "")
        self.network = replace(self.options, work_dir=str(self.home / "network"), untaint=stages.untaint_in("network"))
        self.live: list[Json] = []
        self.values: Json = {}
        self.outputs: Json = {}

    def result(self) -> Json:
        state = self.options.state
        if state == "unlocked":
            return self._unlock()
        if state == "present":
            self._build()
        elif self._find() and has_keys(self.kops) and (state == "outputs" or self.options.check_mode):
            self._hand_over_kubeconfig()
        if state == "absent":
            self._destroy()
        return deliver(self.stages.result(), self.outputs, self.options)

    def _aim(self) -> None:
        self.values = self.inputs.layered({name: output.get("value") for name, output in self.outputs.items()})
        store = self.settings.state_store or self.values.get("state_store") or os.environ.get("KOPS_STATE_STORE")
        if not store:
            raise InputError("kops needs a state store.", hint="Pass -e provision_kops_state_store=s3://BUCKET")
        self.kops = replace(self.kops, name=self.values["clusterName"], store=store)

    def _find(self) -> list[Json]:
        """What the state store has of the cluster, without changing anything."""
        if self.options.path:
            with open_stack(replace(self.network, state="outputs")) as stack:
                self.outputs = stack.outputs()
        try:
            self._aim()
        except InputError:
            # A network stack that is not applied gives neither a name nor a store.
            if self.options.path and not self.outputs and not (self.inputs.name and self.settings.state_store):
                return []
            raise
        self.live = stored(self.kops)
        return self.live

    def _stack(self, part: str, options: Options) -> Plan:
        with open_stack(options) as stack:
            self.stages.accept(part, plan := stack.plan())
            outputs = stack.apply(plan, part=f"{part}:")
        self.outputs.update(outputs)
        return plan

    def _build(self) -> None:
        stages, check_mode = self.stages, self.options.check_mode
        if self.options.path:
            plan = self._stack("network", self.network)
            awaited = [item.address for item in plan.output_changes if item.action != "delete"]
            if check_mode and any(name.removeprefix("output.") not in self.outputs for name in awaited):
                stages.defer("kops", "its values are the new outputs of the network stack")
                return
        self._aim()
        rendered = render(self.inputs, self.values)
        self.live = stored(self.kops)
        revision = revise(self.kops, rendered.objects, self.live)
        stages.accept("kops", revision.plan)
        built = bool(self.live) and has_keys(self.kops)
        if built:
            # Before `kops update` too, which holds the nodes back until the control plane runs the new version.
            self._hand_over_kubeconfig()
        if check_mode and (not built or revision.ssh):
            stages.defer("cluster", "kops generates its stack only after writing keys to the state store")
            return
        if not check_mode:
            write_file(self.home / "cluster.yaml", rendered.text)
            if not self.live:
                revision.write()
                revision = replace(revision, written=[])
            revision.write_ssh()
        plan = self._apply_cluster("cluster", revision)
        if not check_mode and (plan.pending or not built):
            self._hand_over_kubeconfig()
        self._settle(plan, built=built)

    def _hand_over_kubeconfig(self) -> None:
        text = export_kubeconfig(self.kops, self.settings.admin_hours, keep=self.options.kubeconfig_dest)
        self.outputs["kubeconfig"] = {"value": text, "sensitive": True}

    def _apply_cluster(self, part: str, revision: Revision | None) -> Plan:
        """The state store is revised only after the guard has passed the plan that the revision leads to."""
        report("kops update cluster")
        check_mode = self.options.check_mode
        source = revision.preview() if revision else self.kops
        options = self._cluster_options(generate(source, read_only=check_mode))
        with open_stack(options) as stack:
            self.stages.accept(part, plan := stack.plan())
            if revision and not check_mode:
                revision.write()
            balancers = [
                item.address for item in plan.changes if item.action != "update" and _BALANCER.match(item.address)
            ]
            if balancers and not check_mode:
                # kops writes the API's addresses into the machines' settings, so those must exist before the machines.
                self._carry_out(part, replace(options, targets=balancers))
                outputs = self._carry_out(part, self._cluster_options(generate(source, read_only=False)))
            else:
                outputs = stack.apply(plan, part=f"{part}:")
        self.outputs = {**outputs, **self.outputs}
        if revision and not check_mode:
            revision.drop()
        return plan

    def _carry_out(self, part: str, options: Options) -> Json:
        """Apply a piece of a plan that has been accepted as a whole."""
        with open_stack(options) as stack:
            plan = stack.plan()
            guard([plan.within(part)], options)
            return stack.apply(plan, part=f"{part}:")

    def _cluster_options(self, generated: Path) -> Options:
        options = self.options
        folder = Path(self.settings.out_dir or self.home / "generated").absolute()
        if options.check_mode or options.state != "present":
            spare = generated.with_name(f"{generated.name}-copy")
            folder = copy_stack(folder, spare) if folder.is_dir() else private_dir(spare / folder.name)
        publish(generated, folder)
        backend_type, backend = None, self.settings.cluster_backend
        # A state beside kops' own lasts as long as the cluster does, whatever becomes of this disk.
        if not declared_backend(folder)[0] and self.kops.store.startswith("s3://"):
            bucket, _slash, prefix = self.kops.store.removeprefix("s3://").partition("/")
            key = f"{prefix.strip('/')}/terraform/{self.kops.name}.tfstate".lstrip("/")
            region = {"region": self.values["region"]} if "region" in self.values else {}
            backend_type, backend = "s3", {"bucket": bucket, "key": key, "use_lockfile": True, **region, **backend}
        return replace(
            options,
            path=str(folder),
            work_dir=str(self.home / "cluster"),
            copy=True,
            variables={},
            secret_variables={},
            variable_files=[],
            workspace="default",
            backend_type=backend_type,
            backend=backend,
            backend_files=[],
            gitlab=None,
            state_file=None,
            untaint=self.stages.untaint_in("cluster"),
        )

    def _settle(self, plan: Plan, *, built: bool) -> None:
        stages, kops, check_mode = self.stages, self.kops, self.options.check_mode
        if not self.settings.rolling_update:
            if built and any("launch_template" in item.address and item.action == "update" for item in plan.changes):
                stages.warnings.append(
                    "Running instances keep their settings until: -e provision_kops_rolling_update=true"
                )
        elif check_mode and plan.pending:
            stages.defer("rolling update", "which instances are out of date shows only after the apply")
        elif built and needs_rolling(kops):
            stages.accept(
                "instances", Plan(changes=[Change(address=kops.name, action="update", reason="rolling update")])
            )
            if not check_mode:
                roll(kops, control_plane_only=True)
                self._apply_cluster("nodes", None)
                roll(kops, control_plane_only=False)
        if not check_mode:
            validate(kops, self.settings.validate_timeout, settled=not plan.pending)

    def _destroy(self) -> None:
        if self.live:
            if has_keys(self.kops):
                self._stack("cluster", self._cluster_options(generate(self.kops, read_only=True)))
            gone = [Change(address=identity(obj), action="delete") for obj in self.live if dig(obj, "metadata", "name")]
            self.stages.accept("kops", Plan(changes=gone))
            if not self.options.check_mode:
                # This also removes what the cluster made for itself, such as volumes, which Terraform never knew.
                self.kops.watch("delete", "cluster", "--yes")
        if self.options.path:
            self._stack("network", self.network)
        if not self.options.check_mode:
            self.outputs = {}

    def _unlock(self) -> Json:
        if self._find() and has_keys(self.kops):
            with open_stack(self._cluster_options(generate(self.kops, read_only=True))) as stack:
                if (result := unlock([stack.program], self.options))["changed"]:
                    return result
        return run_stack(self.network) if self.options.path else {"changed": False}
