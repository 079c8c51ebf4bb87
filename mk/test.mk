# Debian's Python, which alone sees Debian's pytest.
PYTHON ?= /usr/bin/python3
BENCH ?= vm
SOAK_SECONDS ?= 1200

WITH_SETTINGS = JVMKIT_BUILD=$(abspath $(BUILD)) JVMKIT_MODE=$(MODE) JVMKIT_JDK=$(JDK) \
    JVMKIT_CC='$(CC) $(MODE_FLAGS)' PYTHONPATH=$(CURDIR)/tests
PYTEST = $(WITH_SETTINGS) $(PYTHON) -m pytest -q -n $(shell nproc)

.PHONY: test test-full soak races run-races bench
test: built
	@$(PYTEST) -m 'not full' $(TESTS)

test-full: built
	@$(PYTEST) $(TESTS)

soak: built
	@JVMKIT_SOAK_SECONDS=$(SOAK_SECONDS) $(PYTEST) -n0 -s tests/vm/test_soak.py

bench: built
	@$(WITH_SETTINGS) $(PYTHON) tests/bench/bench_$(BENCH).py $(ARGS)

# ThreadSanitizer needs addresses that are not random, and must see GLib's allocations and locks.
# The boot image is made with the default engine, which it cannot follow.
races: packages
	+@G_SLICE=always-malloc TSAN_OPTIONS=report_bugs=0 setarch -R \
	    $(AGAIN) MODE=thread BUILD=$(BUILD)/thread run-races

run-races: all
	@$(PYTEST) tests/vm/races/find_races.py $(TESTS)

ifeq ($(MODE),thread)
$(BUILD)/bin/modvm: $(call objects,tests/vm/races/glib_locks.c)
endif
