DATA ?= ../shared/data
BENCH_RESULTS := benchmarks/results

.PHONY: bench bench-times bench-check bench-peers

# Measures ours and the peers' speed again, and rewrites the figures in the docs. Run it on an idle machine.
bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks.ranking --data "$(DATA)" --json $(BENCH_RESULTS)/ranking.json
	$(MAKE) bench-times

# The part of it that depends on the machine. The asked sets are in it for the time of three wordings.
bench-times: $(VENV)/.bench
	$(BIN)/python -m benchmarks.asked --data "$(DATA)" --json $(BENCH_RESULTS)/asked.json
	$(BIN)/python -m benchmarks.speed --data "$(DATA)" --systems all --json $(BENCH_RESULTS)/speed.json
	$(BIN)/python -m benchmarks.ratios --data "$(DATA)" --json $(BENCH_RESULTS)/ratios.json
	$(BIN)/python -m benchmarks.segments --data "$(DATA)" --json $(BENCH_RESULTS)/segments.json
	$(BIN)/python -m benchmarks.report

# What the peers find changes only with their code or the data. This downloads MiniLM.
bench-peers: $(VENV)/.bench
	$(BIN)/python -m benchmarks.asked --data "$(DATA)" --systems chunks --json $(BENCH_RESULTS)/asked.json
	$(BIN)/python -m benchmarks.ranking --data "$(DATA)" --systems fts5,bm25s,tantivy,difflib,minilm \
		--json $(BENCH_RESULTS)/ranking.json
	$(BIN)/python -m benchmarks.report

# Fails if hit@5 has fallen below the published figures.
bench-check: $(VENV)/.core
	$(BIN)/python -m benchmarks.check --data "$(DATA)"
	$(BIN)/python -m benchmarks.sheets.score --data "$(DATA)"
