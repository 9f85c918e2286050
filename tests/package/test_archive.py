"""The collection as users install it."""

import json
import os
import shutil
import tarfile

import pytest

from tests.support.ansible import ROOT, environment, run_command
from tests.support.runs import write

PACKAGING = ROOT / ".tools/packaging/bin"
PIP_VERSION = """
import types
from ansible_test._internal.python_requirements import get_venv_packages
print(get_venv_packages(types.SimpleNamespace(version="3.13"))["pip"])
"""
INSTALL_PIP = """
import ensurepip, pathlib, runpy, sys
sys.path.insert(0, str(next(pathlib.Path(ensurepip.__file__).parent.glob("_bundled/pip-*.whl"))))
sys.argv[1:] = ["install", "--ignore-installed", *(word for word in sys.argv[1:] if not word.startswith("--no-"))]
runpy.run_module("pip", run_name="__main__")
"""


def run(*argv, cwd, **env):
    return run_command(*argv, cwd=cwd, env=env).output


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run("ansible-galaxy", "collection", "build", "--output-path", folder, cwd=ROOT)
    return next(folder.glob("*.tar.gz"))


def install(source, folder):
    """The installed collection's folder, and the environment in which it is the only one."""
    env = {"ANSIBLE_COLLECTIONS_PATH": folder / "collections"}
    run("ansible-galaxy", "collection", "install", source, cwd=folder, **env)
    return folder / "collections/ansible_collections/slipway/cluster", env


def files(folder):
    """Python itself caches bytecode beside any plugin that it imports."""
    return {
        path: path.stat().st_mtime_ns
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def test_the_archive_holds_tracked_files_only_and_no_link(archive):
    tracked = set(run("git", "ls-files", cwd=ROOT).splitlines()) | {"MANIFEST.json", "FILES.json"}
    with tarfile.open(archive) as tar:
        members = [member for member in tar if not member.isdir()]

    assert [member.name for member in members if member.name not in tracked or not member.isfile()] == []


@pytest.mark.parametrize("source", ["archive", "git"])
def test_the_installed_collection_runs_the_main_job_and_stays_as_it_is(source, archive, tmp_path):
    collection, env = install(archive if source == "archive" else f"git+file://{ROOT}", tmp_path)
    before, work = files(collection), tmp_path / "work"
    work.mkdir()
    try:
        first, again = (
            run_command("ansible-playbook", "slipway.cluster.bootstrap", cwd=work, env=env) for _turn in range(2)
        )
    finally:
        run("ansible-playbook", "slipway.cluster.destroy", "-e", "slipway_confirm=localhost", cwd=work, **env)

    assert (first.changed > 0, again.changed) == (True, 0)
    assert files(collection) == before


def test_ansible_test_sanity(archive, tmp_path):
    collection, env = install(archive, tmp_path)
    shutil.copy(ROOT / "galaxy.yml", collection)
    python = run("python", "-c", "import sys; print('%d.%d' % sys.version_info[:2])", cwd=ROOT).strip()

    # ansible-test downloads a script that installs pip, unless its cache has one. Ours needs only the index.
    env["HOME"] = ROOT / ".tools/packaging/home"
    pins = run("python", "-c", PIP_VERSION, cwd=ROOT).split()[-1]
    write(env["HOME"] / f".ansible/test/cache/get_pip_{pins.replace('.', '_')}.py", INSTALL_PIP)

    # Its pylint is installed partly from GitHub, which a machine with only a package index cannot reach.
    output = run("ansible-test", "sanity", "--python", python, "--skip-test", "pylint", cwd=collection, **env)

    assert 'Running sanity test "validate-modules"' in output


def test_galaxy_importer_accepts_the_archive(archive, tmp_path):
    path = f"{PACKAGING}{os.pathsep}{environment()['PATH']}"
    output = run(
        PACKAGING / "python",
        "-m",
        "galaxy_importer.main",
        archive,
        cwd=tmp_path,
        PATH=path,
        ANSIBLE_COLLECTIONS_PATH=tmp_path,
    )

    assert "Importer processing completed successfully" in output
    assert "ERROR" not in output


def test_every_plugin_and_role_is_documented(archive, tmp_path):
    collection, env = install(archive, tmp_path)

    for kind, names in (("module", collection.glob("plugins/modules/*.py")), ("role", collection.glob("roles/*"))):
        wanted = {f"slipway.cluster.{path.stem}" for path in names}
        output = run("ansible-doc", "--type", kind, "--json", *wanted, cwd=tmp_path, **env)
        assert json.JSONDecoder().raw_decode(output[output.index("{") :])[0].keys() == wanted
    run(PACKAGING / "antsibull-docs", "lint-collection-docs", "--plugin-docs", collection, cwd=tmp_path, **env)
