"""Passwords and certificates that a chart generates, and secrets in output."""

import base64
import json

import bcrypt
import pytest

from tests.support.addons import actions, config_map, deployment, obj, secret_data, write_chart
from tests.support.ansible import warnings_of

TEMPLATE = """
    {{ $ca := genCA "ca" 365 }}
    {{ $cert := genSignedCert "hook" nil (list .Values.host) 365 $ca }}
    {{ $password := .Values.password | default (randAlphaNum 16) }}
    apiVersion: v1
    kind: Secret
    metadata: {name: app}
    stringData:
      password: {{ $password | quote }}
      url: {{ printf "db://app:%s@%s/main" $password .Values.database | quote }}
      tls.crt: {{ $cert.Cert | quote }}
      tls.key: {{ $cert.Key | quote }}
    {{ range .Values.bundles }}
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: {{ $.Release.Namespace }}-{{ . }}}
    webhooks:
      - name: check.example.test
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig: {service: {name: none, namespace: none}, caBundle: {{ $ca.Cert | b64enc }}}
    {{ end }}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: app}
    template:
      metadata:
        annotations: {checksum/secret: {{ cat $cert.Cert $password .Values.database | sha256sum | quote }}}
      spec:
        containers: [{name: main, image: {{ .Values.image | quote }}}]
"""


@pytest.fixture
def app(site, tmp_path):
    chart = write_chart(tmp_path / "app", TEMPLATE)
    defaults = {"host": "a.example.test", "database": "db1", "image": "app:1", "bundles": ["one"]}
    return lambda rotate=False, **values: site.addon(
        "app", chart=chart, values={**defaults, **values}, rotate_secrets=rotate
    )


def state(site, bundle="one"):
    configuration = site.get("validatingwebhookconfiguration", f"{site.namespace}-{bundle}")
    return {
        **secret_data(site.get("secret", "app")),
        "bundle": configuration["webhooks"][0]["clientConfig"]["caBundle"],
        "checksum": site.get("podtemplate", "app")["template"]["metadata"]["annotations"]["checksum/secret"],
    }


def differing(one, other):
    return {key for key in one if one[key] != other[key]}


def test_generated_values_survive_reruns_upgrades_and_a_deleted_secret(site, app):
    site.run(app())
    first = state(site)
    site.unchanged(app())

    upgraded = site.run(app(image="app:2", bundles=["one", "two"]), diff=True)
    assert len(upgraded["changes"]) == 2
    assert state(site, "two") == first
    assert first["password"] not in json.dumps(upgraded)

    site.kubectl("delete", "secret", "app")
    assert actions(site.run(app(image="app:2", bundles=["one", "two"]))) == ["create Secret app"]
    assert state(site) == first


def test_what_the_user_changes_goes_through_with_its_checksum(site, app):
    site.run(app())
    first = state(site)

    site.run(app(database="other.example.test"))
    second = state(site)
    assert differing(first, second) == {"url", "checksum"}
    assert second["url"] == f"db://app:{first['password']}@other.example.test/main"

    site.run(app(database="other.example.test", host="b.example.test"))
    third = state(site)
    assert differing(second, third) == {"tls.crt", "tls.key", "bundle", "checksum"}

    site.run(app(database="other.example.test", host="b.example.test", password="chosen-by-hand"))
    assert differing(third, state(site)) == {"password", "url", "checksum"}


def test_without_the_record_live_values_stay_and_a_broken_set_is_replaced_whole(site, app):
    def lose_record():
        site.cluster.kubectl("delete", "secrets", "--all", "--namespace", f"{site.namespace}-record")

    site.run(app())
    first = state(site)
    lose_record()
    assert site.run(app())["changes"] == []

    lose_record()
    site.kubectl("delete", "secret", "app")
    assert "replaced together" in warnings_of(site.run(app()))
    second = state(site)
    assert differing(first, second) == first.keys()

    site.run(app(rotate=True))
    assert differing(second, state(site)) == first.keys()


def test_a_password_changed_in_the_cluster_is_kept(site, tmp_path):
    app = site.addon(
        "app",
        chart=write_chart(tmp_path / "app", obj("v1", "Secret", "app", stringData={"pw": "{{ randAlphaNum 12 }}"})),
    )
    site.run(app)
    site.kubectl("patch", "secret", "app", "--patch", '{"stringData": {"pw": "rotated-by-the-dba"}}')

    assert site.run(app)["changes"] == []
    assert secret_data(site.get("secret", "app")) == {"pw": "rotated-by-the-dba"}


def test_no_output_holds_a_secret_yet_the_changed_key_is_named(site, tmp_path):
    old, new, value = "old-marker-4711", "new-marker-4712", "value-marker-4713"
    site.create_namespace()
    site.kubectl(
        "apply",
        "-f",
        "-",
        stdin=json.dumps(obj("v1", "Secret", "app", stringData={"changes": old, "stays": "same-marker"})),
    )
    secret = obj("v1", "Secret", "app", stringData={"changes": new, "stays": "same-marker"})
    chart = write_chart(tmp_path / "app", config_map("app", url="db://{{ .Values.db.password }}"))
    app = site.addon("app", secret, chart=chart, secret_values={"db.password": value})

    results = [
        site.run(app, adopt=True, diff=True),
        site.run({**app, "secret_values": {"db.password": "another-one"}}, diff=True),
    ]
    write_chart(chart, "{{ fail .Values.db.password }}")
    results.append(site.run(app, fails=True))
    results.append(
        site.run(site.addon("app", obj("v1", "Secret", "app", data={"changes": f"{new} is no base64"})), fails=True)
    )

    for marker in (old, new, value, "same-marker"):
        assert marker not in json.dumps(results)
        assert base64.b64encode(marker.encode()).decode().rstrip("=") not in json.dumps(results)
    shown = next(entry["after"] for entry in results[0]["diff"] if "Secret" in entry["after_header"])
    assert "changes: '<masked: after>'\n  stays: <masked>" in shown
    masked = site.addon("app", obj("v1", "Secret", "app", data={"changes": "<masked>"}))
    assert "masked placeholder" in site.run(masked, fails=True)["msg"]


def test_a_hash_follows_its_password(site, tmp_path):
    template = """
        {{ $generated := randAlphaNum 16 }}
        apiVersion: v1
        kind: Secret
        metadata: {name: app}
        stringData:
          generated: {{ $generated }}
          of-generated: {{ bcrypt $generated | quote }}
          of-given: {{ htpasswd "admin" .Values.password | quote }}
    """
    app = site.addon("app", chart=write_chart(tmp_path / "app", template))
    site.run({**app, "secret_values": {"password": "the-first"}})
    first = secret_data(site.get("secret", "app"))

    site.run({**app, "secret_values": {"password": "the-second"}})

    second = secret_data(site.get("secret", "app"))
    assert differing(first, second) == {"of-given"}
    assert bcrypt.checkpw(b"the-second", second["of-given"].removeprefix("admin:").encode())


def test_the_password_of_a_stateful_sets_volume_outlives_an_uninstall(site, tmp_path):
    database = deployment("db", 0, kind="StatefulSet")
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Mi"}}}
    database["spec"]["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": claim}]
    secret = obj("v1", "Secret", "app", stringData={"password": "{{ randAlphaNum 16 }}"})
    app = site.addon("app", chart=write_chart(tmp_path / "app", database, secret))
    site.run(app)
    first = site.get("secret", "app")["data"]

    site.run({"name": "app", "state": "absent"})
    site.run(app)

    assert site.get("secret", "app")["data"] == first
