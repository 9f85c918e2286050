"""The YAML reader: as kubectl reads, within limits, and with errors that say where."""

import io
import json
import random
import subprocess
import tarfile

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from plugins.module_utils._base.errors import InputError
from plugins.module_utils._base.files import decode
from plugins.module_utils._base.yaml_text import dump, load
from plugins.module_utils._helm import chart
from plugins.module_utils._kube.manifests import from_inputs
from tests.support.ansible import environment

HEAD = "apiVersion: example.test/v1\nkind: Sample\nmetadata: {name: sample}\n"


def as_kubectl(text):
    argv = ["kubectl", "label", "--local", "-f", "-", "a=b", "--output=json"]
    done = subprocess.run(argv, input=text, capture_output=True, text=True, env=environment(), check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["spec"]


def test_scalars_keys_and_merges_are_read_as_kubectl_reads_them():
    chance = random.Random(2031)
    pieces = [*"0011789", *"+-._", "0x", "0o", "0b", "0X", "e", "E", "f", "e-", ":3", "-02-03", "00", "y", "N"]
    scalars = {"".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(6000)} - {"-", "---"}
    scalars |= {
        "=",
        "~",
        "Null",
        "oN",
        "OFF",
        "2031-02-03T04:05:06Z",
        "9223372036854775807",
        "1e400",
        "!!str 1",
        "!!int '2'",
        "!!binary aGk=",
    }
    listed = "".join(f"  - {scalar}\n" for scalar in sorted(scalars))
    keys = "  keys: {y: 1, 010: 2, 1.5: 3, '<<': 4}\n  merged: {a: 0, <<: [*base, {a: 5, c: 5}], b: 2}\n"
    text = f"{HEAD}base: &base {{a: 1, b: 1}}\nspec:\n{keys}  list:\n{listed}"

    ours, theirs = load(text, source="sample")[0].value["spec"], as_kubectl(text)

    # Beyond 2**53 both sides hold the same float, which kubectl prints without an exponent.
    pairs = zip(sorted(scalars), ours.pop("list"), theirs.pop("list"), strict=True)
    assert [
        (text, a, b)
        for text, a, b in pairs
        if not (a == b and type(a) is type(b)) and not (isinstance(a, float) and a == float(b) and abs(a) > 2**53)
    ] == []
    assert ours == theirs


def test_written_text_stays_text_for_kubectl_and_for_us():
    texts = [
        "731e4",
        "09",
        "0o7",
        "y",
        "N",
        "=",
        "12:30",
        "2031-02-03",
        "",
        "~",
        "1_0",
        "<<",
        " a\n b \n",
        "a\u2028b",
        ".5",
        "0x_1",
    ]
    written = dump([{**load(HEAD, source="head")[0].value, "spec": {text: text for text in texts}}])

    assert as_kubectl(written) == load(written, source="dump")[0].value["spec"] == {text: text for text in texts}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_files_as_people_save_them(tmp_path, encoding):
    text = (
        "---\n# nothing\n---\napiVersion: v1\nkind: List\nitems:\n- &one\n  apiVersion: v1\n  kind: ConfigMap\n"
        "  metadata: {name: a}\n  data:\n    t: |\n      größe\n      二\n- {<<: *one, metadata: {name: b}}\n---\n"
    )
    (tmp_path / "a b.yml").write_text(text, encoding=encoding, newline="\r\n")

    assert [(item.ref.name, item.obj["data"]) for item in from_inputs([str(tmp_path)])] == [
        (name, {"t": "größe\n二\n"}) for name in "ab"
    ]


def test_json_with_tabs_and_surrogates_and_several_values():
    documents = load('{\n\t"a": "\\ud83d\\udea2\\/"\n}\n{"b": 1.0}', source="json")

    assert [(document.value, document.line) for document in documents] == [({"a": "🚢/"}, 1), ({"b": 1}, 4)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a:\n\tb: secret-text", "line 2: invalid YAML"),
        ("a: 1\nb: {{ secret-text }}", "line 2: a key must be text"),
        ("a: *secret-text", "line 1: an alias names no anchor"),
        ("a: 1\nb: \x00secret-text", "line 2: invalid YAML"),
        ("a:\u00a0secret-text\nb: 1", "no-break space"),
        ("a: .inf", "has no JSON form"),
        ("a: " + "[" * 500, "nesting is deeper than the limit"),
        ('{"a":' * 200 + "1" + "}" * 200, "nesting is deeper than the limit"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20)),
            "aliases expand to more",
        ),
    ],
    ids=range(9),
)
def test_bad_text_is_refused_with_its_place_and_never_quoted(text, words):
    with pytest.raises(InputError, match=words) as caught:
        load(text, source="file.yml")
    assert str(caught.value).startswith("file.yml, line ")
    assert "secret-text" not in str(caught.value)


def test_an_empty_file_is_refused_because_its_objects_would_be_pruned(tmp_path):
    (tmp_path / "export.yml").touch()

    with pytest.raises(InputError, match="is empty"):
        from_inputs([str(tmp_path)])


def test_another_encoding_is_refused_with_its_line():
    with pytest.raises(InputError, match="line 2: this is not UTF-8"):
        decode("a: 1\nb: größe".encode("cp1252"), source="file")


FRAGMENTS = [
    "a",
    "1",
    ": ",
    "- ",
    "\n",
    "  ",
    "[",
    "]",
    "{",
    "}",
    ",",
    "&a ",
    "*a",
    "<<",
    "? ",
    "|",
    '"',
    "!!int ",
    "!!binary ",
    "---\n",
    "kind: List\n",
    "items:",
    "metadata:",
    HEAD,
]


@seed(1)
@settings(max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12))
def test_any_text_gives_objects_or_a_clear_refusal(fragments):
    try:
        manifests = from_inputs(["".join(fragments) + "\n"])
    except InputError as error:
        assert str(error).startswith("manifests[0], line ")
    else:
        assert all(manifest.ref.name for manifest in manifests)


@pytest.mark.parametrize(
    ("name", "size", "words"), [("app/../../x", 1, "leads out of the chart"), ("app/big", 2001, "more than the limit")]
)
def test_chart_archives_have_limits(tmp_path, monkeypatch, name, size, words):
    monkeypatch.setattr(chart, "MAX_CHART_BYTES", 2000)
    member = tarfile.TarInfo(name)
    member.size = size
    with tarfile.open(tmp_path / "app.tgz", "w:gz") as archive:
        archive.addfile(member, io.BytesIO(bytes(size)))

    with pytest.raises(InputError, match=words):
        chart.Chart(tmp_path / "app.tgz")
