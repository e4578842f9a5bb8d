"""No files import each other in a circle, whether at the top, inside a function or for types."""

from graphlib import TopologicalSorter

import pytest

grimp = pytest.importorskip("grimp")


def test_no_files_import_in_a_circle():
    graph = grimp.build_graph("tcm_diag", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 200  # a circle raises CycleError
