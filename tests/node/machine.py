"""A cluster of one real node: the sandbox's control plane, with containerd, a kubelet and kube-proxy."""

import contextlib
import json
import shutil
import subprocess
from pathlib import Path

from plugins.module_utils._base.files import write_file
from roles.sandbox.files.sandbox import components, credentials
from roles.sandbox.files.sandbox.home import Home, Record
from roles.sandbox.files.sandbox.processes import spawn
from tests.node import network
from tests.node.images import write_image
from tests.support.cluster import Cluster, eventually

_PACKAGES = "containerd runc containernetworking-plugins iptables iproute2 busybox-static"
_SOCKET = "/run/containerd/containerd.sock"
_PAUSE = "registry.invalid/pause:1"
_PODS = "10.244.0.0/24"
_PRIVATE = ("/run", "/var/lib/kubelet", "/var/lib/cni", "/var/log/pods", "/var/log/containers")
# The kubelet would set these for the whole machine. It is shown files that hold what it wants instead.
_KERNEL = {
    "vm/overcommit_memory": 1,
    "vm/panic_on_oom": 0,
    "kernel/panic": 10,
    "kernel/panic_on_oops": 1,
    "kernel/keys/root_maxkeys": 1000000,
    "kernel/keys/root_maxbytes": 25000000,
}
# These come after the sandbox's own flags, and so replace them.
_APISERVER = (
    "--bind-address=0.0.0.0",
    f"--advertise-address={network.NODE}",
    "--endpoint-reconciler-type=lease",
    "--egress-selector-config-file=",
    "--kubelet-preferred-address-types=InternalIP",
)
_CONTAINERD = f"""
version = 2
root = "/run/containerd-root"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{_PAUSE}"
restrict_oom_score_adj = true
disable_apparmor = true
cni = {{bin_dir = "/usr/lib/cni", conf_dir = "/run/cni-config"}}
"""
_BRIDGE = {
    "type": "bridge",
    "isDefaultGateway": True,
    "hairpinMode": True,
    "ipam": {"type": "host-local", "subnet": _PODS},
}
_KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "containerRuntimeEndpoint": f"unix://{_SOCKET}",
    "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
    "authorization": {"mode": "AlwaysAllow"},
    "cgroupsPerQOS": False,
    "enforceNodeAllocatable": [],
    "failSwapOn": False,
    "oomScoreAdj": 0,
    "protectKernelDefaults": True,
    "imageGCHighThresholdPercent": 100,
    "evictionHard": {"memory.available": "1Mi"},
    "volumePluginDir": "/var/lib/kubelet/volume-plugins",
    "clusterDNS": [network.NODE],
    "clusterDomain": "cluster.local",
    "resolvConf": "",
}


def _ctr(*arguments, check=True):
    command = ["ctr", "--address", _SOCKET, "--namespace", "k8s.io", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert not (check and done.returncode), done.stderr
    return done.stdout


class Node(Cluster):
    def load(self, archive):
        _ctr("images", "import", archive)

    def add_image(self, name, programs, **options):
        self.load(write_image(self.folder / "image.tar", name, programs, **options))

    def image(self, repository):
        """The full name of a loaded image whose repository ends like this, or None."""
        names = _ctr("images", "list", "--quiet").split()
        return next((name for name in names if name.rpartition(":")[0].endswith(repository)), None)


def _shield_machine():
    for folder in _PRIVATE:
        Path(folder).mkdir(parents=True, exist_ok=True)
        subprocess.run(["mount", "-t", "tmpfs", "tmpfs", folder], check=True)
    for name, value in _KERNEL.items():
        write_file(f"/run/kernel/{name}", f"{value}\n")
        subprocess.run(["mount", "--bind", f"/run/kernel/{name}", f"/proc/sys/{name}"], check=True)


def _start_control_plane(node, start):
    home, record = Home(node.folder), Record(mode="empty", webhooks=True, port=6443)
    credentials.create(home)
    addresses = ["127.0.0.1", "10.96.0.1", network.NODE]
    certificate, key = credentials.issue(home, "kube-apiserver", addresses=addresses)
    write_file(home.pki / "apiserver.crt", certificate)
    write_file(home.pki / "apiserver.key", key)
    credentials.write_kubeconfigs(home, record.port)
    for name in ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"):
        components.prepare(name, home, record)
        start(*components.command(name, record), *(_APISERVER if name == "kube-apiserver" else ()))
        if name == "kube-apiserver":
            eventually(lambda: node.kubectl("get", "--raw=/readyz", check=False) == "ok")


def _start_node(node, start):
    write_file(node.folder / "containerd.toml", _CONTAINERD)
    write_file(node.folder / "kubelet.json", json.dumps(_KUBELET))
    write_file(
        "/run/cni-config/pods.conflist", json.dumps({"cniVersion": "0.4.0", "name": "pods", "plugins": [_BRIDGE]})
    )
    start("containerd", "--config=containerd.toml")
    eventually(Path(_SOCKET).exists)
    node.add_image(_PAUSE, {"/bin/busybox": shutil.which("busybox")}, entrypoint=["busybox", "sleep", "inf"])
    identity = ("--kubeconfig=pki/system.kubeconfig", "--hostname-override=node")
    start("kubelet", *identity, "--config=kubelet.json", f"--node-ip={network.NODE}")
    conntrack = ("max-per-core=0", "tcp-timeout-established=0", "tcp-timeout-close-wait=0")
    start("kube-proxy", *identity, "--masquerade-all", "--oom-score-adj=0", *(f"--conntrack-{f}" for f in conntrack))
    eventually(lambda: " Ready " in node.kubectl("get", "nodes"))


@contextlib.contextmanager
def start_node(folder):
    network.require_isolation()
    needed = ("containerd", "ctr", "runc", "/usr/lib/cni/bridge", "iptables", "ip", "busybox")
    missing = [name for name in needed if not shutil.which(name)]
    assert not missing, f"Not found: {', '.join(missing)}. On Debian: apt-get install {_PACKAGES}"
    node, started = Node(folder), {}

    def start(program, *flags):
        name = Path(program).name
        started[name] = spawn([program, *flags], cwd=folder, log=Home(folder).log(name))

    _shield_machine()
    network.build()
    network.serve_names(node)
    try:
        _start_control_plane(node, start)
        _start_node(node, start)
        yield node
    finally:
        if "kubelet" in started:
            started["kubelet"].end()
            # The containers would end with the namespace, but their control groups would stay on the machine.
            _ctr("tasks", "delete", "--force", *_ctr("tasks", "list", "--quiet").split(), check=False)
            shutil.copytree("/var/log/pods", folder / "logs/pods")
        for process in started.values():
            process.end()
