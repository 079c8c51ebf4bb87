# make fuzz [FUZZ_SECONDS=900] runs libFuzzer, with ASan and UBSan, on libclassfile and the views of
# cfdump and cpdump. The corpus stays in $(BUILD)/fuzz, so a later run goes on from there.
FUZZ_SECONDS ?= 900
FUZZER := $(BUILD)/fuzz_class
FUZZER_OBJECTS := $(call objects,tests/classfile/fuzz_class.c \
    $(filter-out %/main.c,$(wildcard tools/cfdump/*.c tools/cpdump/*.c)))

# These packages are large, so only the targets that need them install them.
packages: LISTS_fuzz += mk/packages/optional/fuzz.txt
packages: LISTS_test-full += mk/packages/optional/corpus.txt

$(call objects,tests/classfile/fuzz_class.c): PART_FLAGS := -Itools

$(FUZZER): $(FUZZER_OBJECTS) $(LIBTOOLS) $(LIBCLASSFILE)
	@echo "  LD    $@"
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBCLASSFILE_LIBS) -lm

.PHONY: fuzz run-fuzzer
fuzz: packages
	+@$(AGAIN) BUILD=$(BUILD)/fuzz MODE=sanitize CC=clang CFLAGS=-fsanitize=fuzzer-no-link run-fuzzer

run-fuzzer: $(FUZZER)
	@$(WITH_SETTINGS) $(PYTHON) tests/classfile/specimens.py $(BUILD)/corpus
	G_SLICE=always-malloc G_DEBUG=fatal-criticals $(FUZZER) -max_total_time=$(FUZZ_SECONDS) \
	    -max_len=8192 -timeout=20 -artifact_prefix=$(BUILD)/ $(BUILD)/corpus
