# `make bench DATA=DIR` measures everything and rewrites the figures in the docs. Run it on an idle machine.
BENCH_RESULTS := .cache/bench

.PHONY: bench

bench: $(VENV)/.bench
	@test -n "$(DATA)" || { echo "Give the data folder: make bench DATA=DIR (see docs/en/benchmarks.md)"; exit 2; }
	$(BIN)/python -m benchmarks.ranking --data "$(DATA)" --systems all --json $(BENCH_RESULTS)/ranking.json
	$(BIN)/python -m benchmarks.speed --data "$(DATA)" --systems all --json $(BENCH_RESULTS)/speed.json
	$(BIN)/python -m benchmarks.report $(BENCH_RESULTS)/ranking.json $(BENCH_RESULTS)/speed.json
