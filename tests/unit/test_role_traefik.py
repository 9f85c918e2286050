import datetime
import re

import pytest

from plugins.module_utils._base.errors import InputError
from tests.support.roles import certificate_pair, declare

CERTIFICATE, KEY = certificate_pair()


def test_the_user_s_values_win_and_the_role_s_stay():
    (addon,) = declare("traefik", replicas=2, values={"deployment": {"replicas": 5}, "nodeSelector": {"pool": "edge"}})
    assert addon["values"]["deployment"] == {"replicas": 5}
    assert addon["values"]["nodeSelector"] == {"kubernetes.io/os": "linux", "pool": "edge"}


def test_the_key_is_only_in_the_secret_that_the_default_store_names():
    (addon,) = declare("traefik", certificate=CERTIFICATE, certificate_key=KEY)
    (secret,) = addon["manifests"]
    assert secret["stringData"]["tls.key"] == KEY
    assert addon["values"]["tlsStore"]["default"]["defaultCertificate"] == {"secretName": secret["metadata"]["name"]}
    assert "PRIVATE" not in str(addon["values"])


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"values": {"service": {"type": "ClusterIP"}}}, "service.type: use service.spec.type"),
        ({"values": {"service": {"loadBalancerSourceRanges": []}}}, "use service.spec.loadBalancerSourceRanges"),
        ({"values": {"service": {"additionalServices": {"in": {"type": "x"}}}}}, "additionalServices.in.spec.type"),
        ({"values": {"ssl": {"enabled": True}}}, "ssl: use traefik_tls and traefik_redirect"),
        ({"values": {"ports": {"web": {"redirectTo": "x"}, "old": None}}}, "use ports.web.http.redirections"),
        ({"version": "3.7.11"}, "not the proxy's"),
        ({"tls": False, "redirect": True}, "-e traefik_tls=true"),
        ({"address": "192.0.2.300"}, "is not an IP address"),
        ({"address_pool": "lan", "service_type": "ClusterIP"}, "needs traefik_service_type LoadBalancer"),
        ({"certificate": CERTIFICATE}, "must be set together"),
        ({"certificate": "files/tls.crt", "certificate_key": KEY}, "is not a PEM certificate"),
        ({"certificate": CERTIFICATE, "certificate_key": CERTIFICATE}, "is not a PEM key"),
        ({"certificate": CERTIFICATE, "certificate_key": certificate_pair()[1]}, "is not the key of"),
    ],
)
def test_refusals(variables, message):
    with pytest.raises(InputError, match=re.escape(message)) as error:
        declare("traefik", **variables)
    assert "BEGIN" not in str(error.value)


def test_a_date_that_ansible_has_read_reaches_the_chart_as_its_text():
    built = datetime.datetime(2031, 2, 3, 4, 5, 6, tzinfo=datetime.UTC)
    assert declare("traefik", values={"built": built})[0]["values"]["built"] == "2031-02-03T04:05:06Z"
