# make fuzz-heapgraph [FUZZ_SECONDS=900] runs libFuzzer on the HPROF reader and heapgraph's views.
HPROF_FUZZER := $(BUILD)/fuzz_hprof
HPROF_FUZZER_OBJECTS := $(call objects,tests/heapgraph/fuzz_hprof.c \
    $(filter-out %/main.c %/files.c,$(wildcard tools/heapgraph/*.c)))

packages: LISTS_fuzz-heapgraph += mk/packages/optional/fuzz.txt
packages: LISTS_test-full += mk/packages/optional/visualvm.txt
packages: LISTS_bench += $(if $(filter heapgraph,$(BENCH)),mk/packages/optional/visualvm.txt)

$(call objects,tests/heapgraph/fuzz_hprof.c): PART_FLAGS := -Itools

$(HPROF_FUZZER): $(HPROF_FUZZER_OBJECTS) $(LIBTOOLS) $(LIBCLASSFILE)
	@echo "  LD    $@"
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBCLASSFILE_LIBS) -lm

.PHONY: fuzz-heapgraph run-hprof-fuzzer
fuzz-heapgraph: packages
	+@$(AGAIN) BUILD=$(BUILD)/fuzz MODE=sanitize CC=clang CFLAGS=-fsanitize=fuzzer-no-link \
	    run-hprof-fuzzer

run-hprof-fuzzer: $(HPROF_FUZZER)
	@$(WITH_SETTINGS) $(PYTHON) -m heapgraph.made_up $(BUILD)/hprof-corpus
	G_SLICE=always-malloc G_DEBUG=fatal-criticals $(HPROF_FUZZER) -max_total_time=$(FUZZ_SECONDS) \
	    -max_len=8192 -timeout=20 -artifact_prefix=$(BUILD)/ $(BUILD)/hprof-corpus
