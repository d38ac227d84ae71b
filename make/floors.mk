# The oldest release of each dependency that pyproject.toml allows. The tests' own tools are the newest.
.PHONY: test-floors

test-floors: export PYTHONDONTWRITEBYTECODE :=
test-floors: .venv-floors/.installed
	.venv-floors/bin/pytest -n auto -m "$(QUICK)" --ignore tests/docs --ignore tests/release --ignore tests/bench

.venv-floors/.installed: pyproject.toml | .venv-uv/bin/uv
	$(UV) --quiet venv --clear --python $(PYTHON) $(@D)
	$(PYTHON) -m scripts.floors $(subst $(COMMA), ,$(EXTRAS)) > $(@D)/floors.txt
	$(UV_INSTALL) --python $(@D) --editable ".[$(EXTRAS)]" --group test --constraints $(@D)/floors.txt
	@touch $@

COMMA := ,
