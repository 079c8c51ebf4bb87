# make fuzz-verify [FUZZ_SECONDS=900] does as make fuzz does, for libverify and cfverify.
VERIFY_FUZZER := $(BUILD)/fuzz_verify
VERIFY_FUZZER_OBJECTS := $(call objects,tests/verify/fuzz_verify.c \
    $(filter-out %/main.c,$(wildcard tools/cfverify/*.c)))

packages: LISTS_fuzz-verify += mk/packages/optional/fuzz.txt

$(call objects,tests/verify/fuzz_verify.c): PART_FLAGS := -Itools

$(VERIFY_FUZZER): $(VERIFY_FUZZER_OBJECTS) $(LIBTOOLS) $(LIBVERIFY) $(LIBCLASSFILE)
	@echo "  LD    $@"
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBCLASSFILE_LIBS) -lm

.PHONY: fuzz-verify run-verify-fuzzer
fuzz-verify: packages
	+@$(AGAIN) BUILD=$(BUILD)/fuzz MODE=sanitize CC=clang CFLAGS=-fsanitize=fuzzer-no-link \
	    run-verify-fuzzer

run-verify-fuzzer: $(VERIFY_FUZZER)
	@$(WITH_SETTINGS) $(PYTHON) tests/verify/rules.py $(BUILD)/verify-corpus $(BUILD)/verify-library
	G_SLICE=always-malloc G_DEBUG=fatal-criticals JAVA_HOME=$(JDK) \
	    CLASSPATH=$(BUILD)/verify-library $(VERIFY_FUZZER) -max_total_time=$(FUZZ_SECONDS) \
	    -max_len=4096 -timeout=120 -artifact_prefix=$(BUILD)/ $(BUILD)/verify-corpus
