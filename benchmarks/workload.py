"""What every tool installs: Istio, MetalLB with a pool, and Traefik."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.addons import obj
from tests.support.ansible import ROOT

ADDRESSES = ["192.0.2.16/28"]
POOL = [
    obj(
        "metallb.io/v1beta1", "IPAddressPool", "default", {"namespace": "metallb-system"}, spec={"addresses": ADDRESSES}
    ),
    obj("metallb.io/v1beta1", "L2Advertisement", "default", {"namespace": "metallb-system"}),
]


@dataclass(frozen=True)
class Release:
    name: str
    chart: str
    namespace: str
    needs: tuple = ()
    values: dict = field(default_factory=dict)


RELEASES = [
    Release("istio-base", "base", "istio-system"),
    Release("istiod", "istiod", "istio-system", ("istio-base",)),
    Release("istio-ingress", "gateway", "istio-ingress", ("istiod",)),
    Release("metallb", "metallb", "metallb-system"),
    Release("traefik", "traefik", "traefik", values={"global": {"checkNewVersion": False}}),
]


@dataclass(frozen=True)
class Workload:
    """A folder with the charts, a values file for each release, and pool.json."""

    folder: Path

    @classmethod
    def prepare(cls, folder, charts):
        workload = cls(folder)
        for release in RELEASES:
            source = charts / release.chart if charts else next(ROOT.glob(f"roles/*/files/charts/{release.chart}"))
            shutil.copytree(source, workload.chart(release))
            workload.values(release).write_text(json.dumps(release.values))
        workload.pool.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": POOL}))
        return workload

    def chart(self, release):
        return self.folder / release.chart

    def values(self, release):
        return self.folder / f"{release.name}.json"

    @property
    def pool(self):
        return self.folder / "pool.json"

    def addons(self, **values):
        items = [
            {
                "name": release.name,
                "namespace": release.namespace,
                "chart": str(self.chart(release)),
                "needs": list(release.needs),
                "values": {**release.values, **values.get(release.chart, {})},
            }
            for release in RELEASES
        ]
        return [*items, {"name": "pool", "namespace": "metallb-system", "needs": ["metallb"], "manifests": POOL}]
