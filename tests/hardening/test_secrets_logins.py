"""Each way to log in to a cluster. One run takes many hosts, since a run costs more than a host."""

import base64
import json

import pytest
import yaml

from tests.support.cluster import start_cluster
from tests.support.proxy import kubeconfig, serve, status
from tests.support.runs import inventory, write
from tests.support.sweep import failure_of, login_of, marker


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("api"), nodes=False) as cluster:
        yield cluster


@pytest.fixture
def echo():
    """A server, or a proxy, that refuses each request and quotes its credentials."""

    def answer(request):
        if request.path.endswith("/openid-configuration"):
            return 200, {"token_endpoint": f"{url}/token"}
        if request.path.startswith("/long/"):
            return 400, f"refused {'x' * 1965} {request.headers['Authorization']}".encode()
        logins = [value for name, value in request.headers.items() if name.endswith("Authorization")]
        plain = [base64.b64decode(login[6:]).decode() for login in logins if login.startswith("Basic ")]
        return status(400, f"refused {logins} {plain} {request.body}")

    with serve(answer) as url:
        yield url


def plugin(script, **env):
    variables = [{"name": name, "value": value} for name, value in env.items()]
    program = {"command": "sh", "args": ["-c", script], "env": variables}
    return {"exec": {"apiVersion": "client.authentication.k8s.io/v1", **program}}


def test_logins_that_work(sweep, api):
    config, token = json.loads(api.kubeconfig.read_text()), login_of(api.kubeconfig)["token"]
    server, proof = config["clusters"][0]["cluster"], login_of(api.kubeconfig_for("reader"))
    api.kubectl("create", "clusterrolebinding", "reader", "--clusterrole=cluster-admin", "--user=reader")
    sweep.watch("the token", token)
    sweep.watch("client-key-data", base64.b64decode(proof["client-key-data"]).decode())
    answer = {"apiVersion": "client.authentication.k8s.io/v1", "status": {"token": token}}
    logins = {
        "text": yaml.safe_dump(kubeconfig(server, proof)),
        "mapping": config,
        "file": str(api.kubeconfig),
        "plugin": kubeconfig(server, plugin("printenv ANSWER", ANSWER=json.dumps(answer))),
    }
    inventory(sweep.folder, awx={}, **{name: {"slipway_kubeconfig": given} for name, given in logins.items()})
    for env in (
        {"K8S_AUTH_HOST": server["server"], "K8S_AUTH_API_KEY": token, "K8S_AUTH_VERIFY_SSL": "false"},
        {"K8S_AUTH_KUBECONFIG": logins["text"]},
    ):
        sweep.run("status", *(["--limit", "awx"] if "K8S_AUTH_KUBECONFIG" in env else []), env=env)


def test_logins_that_the_other_side_quotes(sweep, echo):
    oidc = {
        "idp-issuer-url": echo,
        "client-id": "id",
        **{key: marker(key) for key in ("refresh-token", "client-secret")},
    }
    users = {
        "token": {"token": marker("a token")},
        "token-file": {"tokenFile": str(write(sweep.folder / "token", marker("a token file")))},
        "password": {"username": "admin", "password": marker("a password")},
        "oidc": {"auth-provider": {"name": "oidc", "config": oidc}},
        "plugin": plugin("echo refused $OWN_SECRET $AZURE_SECRET >&2; false", OWN_SECRET=marker("a plugin's secret")),
    }
    configs = {name: kubeconfig({"server": echo}, user) for name, user in users.items()}
    # These two answers are shortened in the middle of the secret.
    cut = marker("a secret that is cut")
    sweep.watch("its start", cut[:16])
    sweep.watch("its end", cut[16:])
    configs["long-answer"] = kubeconfig({"server": f"{echo}/long"}, {"token": cut})
    configs["long-complaint"] = kubeconfig(
        {"server": echo}, plugin(f"echo $OWN_SECRET {'x' * 972} refused >&2; false", OWN_SECRET=cut)
    )
    proxy = echo.replace("//", f"//me:{marker('a proxy password')}@")
    configs["proxy"] = kubeconfig({"server": echo, "proxy-url": proxy}, {})
    configs["address"] = kubeconfig({"server": echo.replace("//", f"//me:{marker('a password in an address')}@")}, {})
    inventory(sweep.folder, awx={}, **{name: {"slipway_kubeconfig": given} for name, given in configs.items()})
    env = {"K8S_AUTH_HOST": echo, "K8S_AUTH_API_KEY": marker("K8S_AUTH_API_KEY"), "K8S_AUTH_PROXY": proxy}
    output = sweep.run("status", fails=True, env={**env, "AZURE_SECRET": marker("AZURE_SECRET")})
    for host in ("awx", *configs):
        assert ("400" if host == "oidc" else "refused") in failure_of(output, host)
