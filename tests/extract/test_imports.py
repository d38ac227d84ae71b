from graphlib import TopologicalSorter

import pytest


def test_no_reader_imports_another_in_a_circle():
    """Formats hold each other, so their packages do import each other. Their modules must not."""
    grimp = pytest.importorskip("grimp")
    graph = grimp.build_graph("file_search", exclude_type_checking_imports=True, cache_dir=None)
    modules = graph.find_descendants("file_search.extract")
    imports = {module: graph.find_modules_directly_imported_by(module) & modules for module in modules}
    assert set(TopologicalSorter(imports).static_order()) == modules  # A circle raises, with its modules.
