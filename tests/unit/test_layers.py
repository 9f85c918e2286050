"""Imports point one way, as docs/architecture.md says."""

import ast
import graphlib
from importlib.util import resolve_name

from tests.support.ansible import ROOT

# Each may import those of a later line. Those of one line know nothing of each other.
LAYERS = (
    ("action", "filter", "lookup"),
    ("plugin_utils", "modules", "doc_fragments"),
    ("_rehearsal",),
    ("_addons", "_kops", "_acs"),
    ("_helm", "_terraform"),
    ("_kube",),
    ("_base",),
)
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def imports():
    graph = {}
    for file in (ROOT / "plugins").rglob("*.py"):
        module = ".".join(file.relative_to(ROOT).with_suffix("").parts)
        graph[module] = set()
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
                graph[module] |= {base} if node.module else {f"{base}.{alias.name}" for alias in node.names}
    return graph


def layer(module):
    return module.removeprefix("plugins.").removeprefix("module_utils.").partition(".")[0]


def test_no_import_points_up_or_sideways():
    crossing = [(one, other) for one, others in imports().items() for other in others if layer(one) != layer(other)]
    assert crossing
    assert [(one, other) for one, other in crossing if DEPTH[layer(one)] >= DEPTH[layer(other)]] == []


def test_no_file_imports_itself_by_way_of_others():
    graph = imports()
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(graph)
