# The oldest release of each dependency that pyproject.toml allows. The tests' own tools are the newest.
.PHONY: test-floors

# The quick tests of the parts that call a library.
FLOOR_TESTS := client/test_client.py core extract tables mcp navigation/test_commands.py explorer/test_exploring.py hosts/test_frameworks.py \
	$(addprefix server/test_,calls.py description.py files.py runs.py store.py tools.py)

test-floors: export PYTHONDONTWRITEBYTECODE :=
test-floors: .venv-floors/.installed
	.venv-floors/bin/pytest -n auto -m "$(QUICK)" $(addprefix tests/,$(FLOOR_TESTS))

.venv-floors/.installed: pyproject.toml | .venv-uv/bin/uv
	$(UV) --quiet venv --clear --python $(PYTHON) $(@D)
	$(PYTHON) -m scripts.floors $(subst $(COMMA), ,$(EXTRAS)) > $(@D)/floors.txt
	$(UV_INSTALL) --python $(@D) --editable ".[$(EXTRAS)]" --group test --constraints $(@D)/floors.txt
	@touch $@

COMMA := ,
