SEAWEEDFS := .cache/seaweedfs

.PHONY: services test-services test-crashes openapi load

# PostgreSQL from Debian and SeaweedFS from conda-forge, unless they are there already.
services:
	@command -v initdb >/dev/null || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || \
		{ apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql; }
	@command -v weed >/dev/null || test -x $(SEAWEEDFS)/bin/weed || \
		micromamba create --quiet --yes -p $(CURDIR)/$(SEAWEEDFS) -c conda-forge seaweedfs

# The tests start both on free loopback ports, and stop them.
test-services: services $(VENV)/.test $(VENV)/.e2e
	$(BIN)/pytest -n auto -m services tests/server

test-crashes: services $(VENV)/.test
	KILLS=200 $(BIN)/pytest -n auto -rP tests/server/test_faults.py -k "kill_9"

# After a deliberate change to the HTTP API.
openapi: $(VENV)/.test
	UPDATE_OPENAPI=1 $(BIN)/pytest tests/server/test_description.py -k published

load: $(VENV)/.test
	$(BIN)/python -m benchmarks.load
