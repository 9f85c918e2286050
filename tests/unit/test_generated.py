"""Generated values stay, whatever their alphabet and their surroundings."""

import base64
import random
import string
import uuid

import pytest

from plugins.module_utils._helm.generated import Earlier, keep_generated
from plugins.module_utils._helm.slots import find_slots
from plugins.module_utils._kube.manifests import Manifest
from tests.support.addons import obj

GENERATORS = {
    "randAlphaNum": lambda chance: "".join(chance.choices(string.ascii_letters + string.digits, k=12)),
    "randAscii": lambda chance: "".join(chance.choices(string.printable[:95], k=12)),
    "randNumeric": lambda chance: "".join(chance.choices(string.digits, k=8)),
    "randBytes": lambda chance: base64.b64encode(chance.randbytes(32)).decode(),
    "uuidv4": lambda chance: str(uuid.UUID(int=chance.getrandbits(128), version=4)),
}


def kept(render, earlier=None):
    first, second = render(), render()
    sources = Earlier(recorded=earlier.manifests, tokens=earlier.tokens) if earlier else Earlier()
    return keep_generated(first, find_slots(first, second), sources)


def secret(**texts):
    data = {key: base64.b64encode(text.encode()).decode() for key, text in texts.items()}
    return Manifest(obj("v1", "Secret", "app", data=data), "secret.yaml")


def text(result, key):
    return base64.b64decode(result.manifests[0].obj["data"][key]).decode()


@pytest.mark.parametrize("generator", GENERATORS)
def test_a_password_stays_while_the_text_around_it_changes(generator):
    chance = random.Random(generator)

    def chart(host):
        return lambda: [
            secret(password=(password := GENERATORS[generator](chance)), url=f"postgres://shop:{password}@{host}/main")
        ]

    for _attempt in range(300):
        first = kept(chart("alpha"))
        assert kept(chart("alpha"), first).manifests == first.manifests
        moved = kept(chart("beta.example.test"), first)
        assert text(moved, "password") == text(first, "password")
        assert text(moved, "url") == f"postgres://shop:{text(first, 'password')}@beta.example.test/main"


def test_a_random_job_name_stays_until_the_job_changes():
    chance = random.Random(1)

    def chart(image):
        return lambda: [
            Manifest(obj("batch/v1", "Job", f"migrate-{GENERATORS['randNumeric'](chance)}", spec=image), "job.yaml")
        ]

    first = kept(chart("app:1"))

    assert kept(chart("app:1"), first).manifests[0].ref == first.manifests[0].ref
    assert kept(chart("app:2"), first).manifests[0].ref != first.manifests[0].ref


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("separator", ["\n", " "])
def test_a_change_beside_or_between_generated_values_goes_through(generator, separator):
    chance = random.Random(generator + separator)

    def chart(host, last):
        def render():
            first, second = (GENERATORS[generator](chance) for _value in range(2))
            return [secret(config=separator.join([f"first={first}", f"host={host}", f"second={second}", last, "end"]))]

        return render

    for _attempt in range(50):
        before = kept(chart("old.example", "anonymous=true"))
        after = text(kept(chart("new.example", "quiet=true"), before), "config")
        assert "host=new.example" in after
        assert "anonymous" not in after
        if generator != "randBytes":
            assert after == text(before, "config").replace("old.example", "new.example").replace("anonymous", "quiet")
