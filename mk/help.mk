define HELP
make              build the tools, the VM and its plugins into $(BUILD)/
make demo         build, dump a class and run a Java program
make test         run the tests; TESTS='...' goes to pytest
make test-full    the same, with the slow tests
make soak         run Tomcat under load for SOAK_SECONDS, and check that nothing grows
make races        run programs with many threads on a build with ThreadSanitizer
make bench        time the VM against java; ARGS=--help lists the options
                  BENCH= picks another benchmark: $(patsubst tests/bench/bench_%.py,%,$(wildcard tests/bench/bench_*.py))
make lint         check with clang-format, clang-tidy and flake8
make format       format the C
make fuzz         fuzz each parser for FUZZ_SECONDS
make fuzz-NAME    fuzz one: $(FUZZERS)
make install      install under PREFIX, /usr/local by default; make uninstall undoes it
make dist         write the sources of the newest commit as a tarball in $(BUILD)/
make deb          write a Debian package in $(BUILD)/
make packages     install the Debian packages that the build needs
make clean        remove $(BUILD)/

demo, test, test-full, bench, lint, format, deb and fuzz first install the Debian packages they lack.
Settings: MODE=release|debug|sanitize|thread  BUILD=folder  CC=compiler  JDK=folder
          PREFIX=folder  DESTDIR=folder  MAINTAINER='Name <address>'
endef

.PHONY: help
help:
	@$(info $(HELP)):
