"""A renamed pool, against a webhook that refuses overlaps as MetalLB's does. No controller runs on the sandbox."""

import base64
import contextlib
import http.server
import json
import ssl
import threading

from tests.support.cluster import eventually, start_cluster
from tests.support.roles import UNDER_TEST, certificate_pair, changes, declare, install


@contextlib.contextmanager
def overlap_webhook(cluster, folder):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            pool = review["request"]["object"]
            overlaps = any(
                other["metadata"]["name"] != pool["metadata"]["name"]
                and other["spec"]["addresses"] == pool["spec"]["addresses"]
                for other in cluster.get("ipaddresspools")["items"]
            )
            answer = {"uid": review["request"]["uid"], "allowed": not overlaps, "status": {"message": "pools overlap"}}
            body = json.dumps({"apiVersion": review["apiVersion"], "kind": review["kind"], "response": answer}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

    certificate, key = certificate_pair()
    (folder / "webhook.pem").write_text(certificate + key)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "webhook.pem")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        rule = {"apiGroups": ["metallb.io"], "apiVersions": ["*"], "resources": ["ipaddresspools"]}
        webhook = {
            "name": "overlaps.slipway.test",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 30,
            "rules": [{**rule, "operations": ["CREATE", "UPDATE"]}],
            "clientConfig": {
                "url": f"https://127.0.0.1:{server.server_port}/",
                "caBundle": base64.b64encode(certificate.encode()).decode(),
            },
        }
        kind = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration"}
        cluster.apply({**kind, "metadata": {"name": "overlaps"}, "webhooks": [webhook]})
        yield
        server.shutdown()


def metallb(name):
    # The chart's own webhook is behind a Service, which this API server cannot reach.
    values = {"crds": {"validationFailurePolicy": "Ignore"}}
    return declare("metallb", UNDER_TEST, pools=[{"name": name, "addresses": ["192.0.2.0/28"]}], values=values)


def test_a_pool_is_renamed_and_a_failed_rename_is_undone(tmp_path):
    def names():
        return [item["metadata"]["name"] for item in cluster.get("ipaddresspools,l2advertisements")["items"]]

    with start_cluster(tmp_path, webhooks=True) as cluster, overlap_webhook(cluster, tmp_path):
        install(cluster, metallb("old"))
        twin = {**metallb("twin")[1]["manifests"][0], "metadata": {"name": "twin", "namespace": "metallb-system"}}
        trial = ("create", "--dry-run=server", "--filename=-")
        eventually(lambda: "pools overlap" in cluster.kubectl(*trial, stdin=json.dumps(twin), check=False))

        broken = {"sandbox.slipway.dev/simulate": "InvalidImageName"}
        app = {"name": "bad", "image": "bad:1", "needs": ["metallb"], "pod_annotations": broken}
        failed = install(cluster, metallb("new") + declare("webapp", apps=[app]), fails=True)
        assert "InvalidImageName" in failed["msg"]
        assert names() == ["old", "old"]

        renamed = install(cluster, metallb("new"))
        assert changes(renamed) >= {("delete", "IPAddressPool", "old"), ("create", "IPAddressPool", "new")}
        assert names() == ["new", "new"]
