"""Inputs for kops: the example's templates, and the smallest manifests that pass the checks."""

from tests.support.ansible import ROOT

_FOLDER = ROOT / "examples/aws-kops"
EXAMPLE = {
    "templates": [_FOLDER / "templates"],
    "snippets": [_FOLDER / "snippets"],
    "values_files": [_FOLDER / "values/defaults.yml", _FOLDER / "values/blue.yml"],
}
# One of moto's images. Without the queue for termination events, a test is three minutes shorter.
MOTO_VALUES = {"channel": "none", "image": "ami-785db401", "drain_on_termination": False}

_ZONES = ["eu-west-1a", "eu-west-1b", "eu-west-1c"]
#: In the form of the aws-kops stack's outputs.
OUTPUTS = {
    "cluster_name": "blue.k8s.local",
    "state_store": "s3://bucket",
    "vpc_id": "vpc-1",
    "vpc_cidr": "10.20.0.0/16",
    "zones": _ZONES,
    "subnets": [{"name": zone, "zone": zone, "cidr": f"10.20.{index}.0/24"} for index, zone in enumerate(_ZONES)],
}

CLUSTER = """apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: a.k8s.local
spec:
  kubernetesVersion: 1.34.3
  networkCIDR: 10.0.0.0/16
  subnets:
    - {name: one, cidr: 10.0.0.0/24}
    - {name: two, cidr: 10.0.1.0/24}
  etcdClusters:
    - name: main
      etcdMembers: [{name: a, instanceGroup: control}]
"""
GROUP = """apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: control
  labels: {kops.k8s.io/cluster: a.k8s.local}
spec:
  role: Master
  subnets: [one]
"""
