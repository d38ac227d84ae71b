"""file_search beside its peers. `docs/en/benchmarks.md` gives the method and the figures."""
