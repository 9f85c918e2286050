"""Kubeconfigs mean what they mean to kubectl, which is asked for each one too."""

import base64
import json
import subprocess
import sys
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from plugins.module_utils._base.errors import SlipwayError
from plugins.module_utils._base.yaml_text import dump
from plugins.module_utils._kube.client import connect
from tests.support.ansible import environment, run_module
from tests.support.certificates import Authority
from tests.support.proxy import kubeconfig, proxy_to, serve, status
from tests.support.tunnels import http_connect, socks5, tunnel

REVIEW = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
EXEC = "client.authentication.k8s.io/v1"


@pytest.fixture
def admin(cluster):
    config = json.loads(cluster.kubeconfig.read_text())
    return config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]


def ours(client):
    return client.request("POST", REVIEW, {})["status"]["userInfo"]["username"]


def who(path, context=None):
    """Who the server takes us for. kubectl must get the same answer."""
    argv = [
        "kubectl",
        "auth",
        "whoami",
        "--output=json",
        f"--cache-dir={str(path).split(':')[0]}.cache",
        f"--context={context or ''}",
    ]
    theirs = subprocess.run(argv, env=environment(KUBECONFIG=path), capture_output=True, text=True, check=False)
    assert theirs.returncode == 0, theirs.stderr
    name = json.loads(theirs.stdout)["status"]["userInfo"]["username"]
    with connect({"kubeconfig": str(path), "context": context}) as client:
        assert ours(client) == name
    return name


def saved(path, config):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(config))
    return path


def plugin(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!{sys.executable}\nimport json, os, sys, time\n{body}\n")
    path.chmod(0o755)
    return {"exec": {"apiVersion": EXEC, "command": f"./{path.name}", "interactiveMode": "Never", "env": None}}


def credential(expression):
    return f"print(json.dumps({{'apiVersion': '{EXEC}', 'kind': 'ExecCredential', 'status': {expression}}}))"


def test_files_relative_paths_encodings_merging_and_impersonation(cluster, admin, tmp_path):
    (server, token), folder = admin, tmp_path / "мой кластер"
    proof = json.loads(cluster.kubeconfig_for("carol").read_text())["users"][0]["user"]
    folder.mkdir()
    for name, data in {
        "ca": server["certificate-authority-data"],
        "crt": proof["client-certificate-data"],
        "key": proof["client-key-data"],
    }.items():
        (folder / name).write_bytes(base64.b64decode(data))
    (folder / "token").write_text(f"{token}\n")
    relative = {"server": server["server"], "certificate-authority": "ca"}
    admin_name = who(saved(folder / "file", kubeconfig(relative, {"tokenFile": "token"})))

    assert (
        who(saved(folder / "cert", kubeconfig(relative, {"client-certificate": "crt", "client-key": "key"}))) == "carol"
    )
    assert (
        who(saved(folder / "as", kubeconfig(relative, {"token": token, "as": "dave", "as-groups": ["a", "b"]})))
        == "dave"
    )
    unverified = kubeconfig({"server": server["server"], "insecure-skip-tls-verify": True}, {"token": token})
    for encoding in ("utf-8-sig", "utf-16"):
        (folder / encoding).write_text(dump([unverified]), encoding=encoding, newline="\r\n")
        assert who(folder / encoding) == admin_name
    second = {
        "users": [{"name": "other", "user": proof}],
        "contexts": [{"name": "other", "context": {"cluster": "default", "user": "other"}}],
    }
    assert who(f"{folder / 'file'}:{tmp_path / 'absent'}:{saved(tmp_path / 'second', second)}", "other") == "carol"


def test_exec_plugins_give_tokens_or_certificates_and_see_the_cluster(cluster, admin, tmp_path):
    server, token = admin
    informed = plugin(
        tmp_path / "token",
        "assert json.loads(os.environ['KUBERNETES_EXEC_INFO'])['spec']['cluster']['server']\n"
        + credential({"token": token}),
    )
    informed["exec"]["provideClusterInfo"] = True
    proof = json.loads(cluster.kubeconfig_for("erin").read_text())["users"][0]["user"]
    pair = {
        f"client{name}Data": base64.b64decode(proof[f"client-{name.lower()}-data"]).decode()
        for name in ("Certificate", "Key")
    }

    assert who(saved(tmp_path / "one", kubeconfig(server, informed))) == who(cluster.kubeconfig)
    assert who(saved(tmp_path / "two", kubeconfig(server, plugin(tmp_path / "pair", credential(pair))))) == "erin"


@pytest.mark.parametrize(
    ("body", "words"),
    [("sys.exit('session over')", "exit code 1: session over"), ("print('hello')", "did not print an ExecCredential")],
)
def test_a_broken_plugin_is_named_and_no_request_is_sent(cluster, tmp_path, body, words):
    with proxy_to(cluster) as proxy:
        path = saved(tmp_path / "config", kubeconfig({"server": proxy.url}, plugin(tmp_path / "login", body)))
        message = run_module("addons_info", {"kubeconfig": path}, fails=True)["msg"]
    assert ("login" in message, words in message, proxy.requests) == (True, True, [])


def test_tokens_are_renewed_at_expiry_and_after_a_401(admin, tmp_path):
    server, token = admin
    soon = "time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime(time.time() + 2))"
    expiring = f"{{'token': '{token}', 'expirationTimestamp': {soon}}}"
    user = plugin(tmp_path / "login", f"open('{tmp_path}/calls', 'a').write('x')\n{credential(expiring)}")
    with connect({"kubeconfig": str(saved(tmp_path / "one", kubeconfig(server, user)))}) as client:
        name = ours(client)
        calls = (tmp_path / "calls").read_text()
        time.sleep(2.1)
        ours(client)
    assert (tmp_path / "calls").read_text() == calls + "x"

    (tmp_path / "token").write_text("revoked")
    with connect({"kubeconfig": kubeconfig(server, {"tokenFile": str(tmp_path / "token")})}) as client:
        with pytest.raises(SlipwayError, match="401"):
            ours(client)
        (tmp_path / "token").write_text(token)
        assert ours(client) == name


def test_an_expired_oidc_token_is_refreshed_without_a_client_secret_and_saved(cluster, admin, tmp_path):
    def jwt(expiry):
        return f"e30.{base64.urlsafe_b64encode(json.dumps({'exp': expiry}).encode()).decode().rstrip('=')}.c2ln"

    authority, fresh = Authority(tmp_path), jwt(int(time.time()) + 3600)

    def issuer(request):
        if request.method == "GET":
            return 200, {"issuer": url, "token_endpoint": f"{url}/token"}
        valid = parse_qs(request.body.decode())["refresh_token"] == ["first-refresh"]
        return (
            (200, {"id_token": fresh, "access_token": "x", "refresh_token": "second-refresh"}) if valid else status(400)
        )

    def exchange(request):
        # The sandbox trusts no issuer, so its token takes the place of a good one.
        request.headers["Authorization"] = request.headers["Authorization"].replace(fresh, admin[1])

    with (
        serve(issuer, tls=authority.server("127.0.0.1")) as url,
        proxy_to(cluster, tls=authority.server("127.0.0.1")) as proxy,
    ):
        proxy.fault = exchange
        config = {"idp-issuer-url": url, "client-id": "kube", "id-token": jwt(1), "refresh-token": "first-refresh"}
        user = {
            "auth-provider": {"name": "oidc", "config": {**config, "idp-certificate-authority-data": authority.data}}
        }
        path = saved(
            tmp_path / "config", kubeconfig({"server": proxy.url, "certificate-authority-data": authority.data}, user)
        )
        with connect({"kubeconfig": str(path)}) as client:
            name = ours(client)
        assert "second-refresh" in path.read_text()
        assert who(path) == name


def test_proxy_url_tls_server_name_and_a_ca_without_key_identifiers(cluster, admin, tmp_path):
    authority, seen, user = Authority(tmp_path), [], {"token": admin[1]}
    with proxy_to(cluster, tls=authority.server("api.demo.test")) as front, tunnel(http_connect, seen) as address:
        server = {
            "server": front.url,
            "certificate-authority-data": authority.data,
            "proxy-url": f"http://me:pass%40word@{address}",
        }
        assert who(saved(tmp_path / "config", kubeconfig({**server, "tls-server-name": "api.demo.test"}, user)))
        assert len(seen) >= 2
        assert all(
            head.startswith(f"CONNECT {urlsplit(front.url).netloc}")
            and base64.b64encode(b"me:pass@word").decode() in head
            for head in seen
        )

        for changes, words in (
            ({}, "certificate is not trusted"),
            ({"proxy-url": "ftp://127.0.0.1:1"}, "has the scheme ftp"),
        ):
            with (
                pytest.raises(SlipwayError, match=words),
                connect({"kubeconfig": kubeconfig({**server, **changes}, user)}) as client,
            ):
                ours(client)


def test_a_socks_proxy_gets_its_login_and_resolves_the_servers_name(cluster, admin, tmp_path):
    authority, seen = Authority(tmp_path), []
    with proxy_to(cluster, tls=authority.server("api.demo.test")) as front, tunnel(socks5, seen) as address:
        server = {
            "server": front.url.replace("127.0.0.1", "api.demo.test"),
            "certificate-authority-data": authority.data,
            "proxy-url": f"socks5://me:pass%40word@{address}",
        }
        assert who(saved(tmp_path / "config", kubeconfig(server, {"token": admin[1]})))
    assert (len(seen) >= 2, set(seen)) == (True, {"me:pass@word@api.demo.test"})


def test_false_in_quotes_does_not_switch_verification_off(admin, tmp_path):
    server = {"server": admin[0]["server"], "insecure-skip-tls-verify": "false"}
    path = saved(tmp_path / "config", kubeconfig(server, {"token": admin[1]}))

    with pytest.raises(AssertionError, match="insecure-skip-tls-verify"):
        who(path)
    message = run_module("addons_info", {"kubeconfig": path}, fails=True)["msg"]
    assert message == f"{path}: cluster.insecure-skip-tls-verify must be true or false, without quotes."


def test_variables_apply_unless_a_kubeconfig_is_given_and_the_pods_cluster_never(cluster, admin, tmp_path):
    (server, token), asked = admin, []
    (tmp_path / "ca").write_bytes(base64.b64decode(server["certificate-authority-data"]))
    awx = {
        "K8S_AUTH_HOST": server["server"],
        "K8S_AUTH_API_KEY": token,
        "K8S_AUTH_SSL_CA_CERT": tmp_path / "ca",
        "K8S_AUTH_VERIFY_SSL": "True",
    }

    with serve(lambda request: asked.append(request) or status(500)) as wrong:
        pod = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": urlsplit(wrong).port}
        assert run_module("wait_apiserver", {}, env={**awx, **pod})["server"] == server["server"]
        inline = run_module(
            "wait_apiserver", {"kubeconfig": kubeconfig(server, {"token": token})}, env={"K8S_AUTH_HOST": wrong}
        )
        assert "names no cluster" in run_module("addons_info", {}, env=pod, fails=True)["msg"]
        assert (
            "Its contexts are: default"
            in run_module(
                "addons_info", {"kubeconfig": kubeconfig({"server": wrong}, {}), "context": "typo"}, fails=True
            )["msg"]
        )

    assert (inline["server"], asked) == (server["server"], [])
