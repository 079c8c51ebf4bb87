# make fuzz-NAME runs one target under libFuzzer, with ASan and UBSan, for FUZZ_SECONDS; make fuzz
# runs each in turn. The corpora stay in $(BUILD)/fuzz, so a later run goes on from there.
FUZZ_SECONDS ?= 600
FUZZERS := class signature container verify hprof ir oracle request

tool_sources = $(filter-out %/main.c,$(wildcard $(1:%=tools/%/*.c)))
CORPUS = $<-corpus
RUN_MODULE = $(WITH_SETTINGS) $(PYTHON) -m

# The harness of NAME is tests/*/fuzz_NAME.c. It has:
#   FUZZ_SOURCES_NAME   what it needs besides the libraries
#   FUZZ_SEEDS_NAME     a command that puts its first inputs in $(CORPUS)
#   FUZZ_OPTIONS_NAME   options for libFuzzer, if the defaults do not suit it
FUZZ_SOURCES_class     := $(call tool_sources,cfdump cpdump)
FUZZ_SOURCES_signature := tools/cfdump/signature.c
FUZZ_SOURCES_verify    := $(call tool_sources,cfverify)
FUZZ_SOURCES_hprof     := $(filter-out %/files.c,$(call tool_sources,heapgraph))
FUZZ_SOURCES_oracle    := $(call tool_sources,cfescape)
FUZZ_SOURCES_request   := libvm/diagnose/request.c

FUZZ_SEEDS_class     = $(WITH_SETTINGS) $(PYTHON) tests/classfile/specimens.py $(CORPUS)
FUZZ_SEEDS_signature = split -l1 tests/classfile/seed.signatures $(CORPUS)/seed
FUZZ_SEEDS_container = $(RUN_MODULE) classfile.containers $(CORPUS)
FUZZ_SEEDS_verify    = $(WITH_SETTINGS) $(PYTHON) tests/verify/rules.py $(CORPUS) $<-library
FUZZ_SEEDS_hprof     = $(RUN_MODULE) heapgraph.made_up $(CORPUS)
FUZZ_SEEDS_ir        = cat tests/ir/*/*.ir tests/ir/*/*.out | csplit -szf $(CORPUS)/seed -n3 - '/^graph /' '{*}'
FUZZ_SEEDS_oracle    = cp tests/escape/seed.oracle $(CORPUS)
FUZZ_SEEDS_request   = printf '1\0jcmd\0GC.heap_dump -all -gz=3 "a b" -- other=c\0\0\0' >$(CORPUS)/seed

FUZZ_OPTIONS_signature := -max_len=2048
FUZZ_OPTIONS_verify    := -max_len=4096 -timeout=120
FUZZ_OPTIONS_ir        := -max_len=4096
FUZZ_OPTIONS_oracle    := -max_len=2048

FUZZ_TARGETS := $(FUZZERS:%=fuzz-%)
.PHONY: fuzz $(FUZZ_TARGETS) $(FUZZ_TARGETS:%=run-%)

# These packages are large, so only the targets that need them install them.
$(foreach goal,fuzz $(FUZZ_TARGETS),$(eval LISTS_$(goal) := mk/packages/optional/fuzz.txt))

fuzz: packages
	+@for target in $(FUZZ_TARGETS); do $(AGAIN) $$target || exit; done

$(FUZZ_TARGETS): packages
	+@$(AGAIN) BUILD=$(BUILD)/fuzz MODE=sanitize CC=clang CFLAGS=-fsanitize=fuzzer-no-link run-$@

$(call objects,$(wildcard tests/*/fuzz_*.c)): PART_FLAGS := -Itools -Ilibvm $(VM_PUBLIC_FLAGS)

$(FUZZERS:%=$(BUILD)/fuzz_%): $(BUILD)/fuzz_%: \
    $$(call objects,$$(wildcard tests/*/fuzz_$$*.c) $$(FUZZ_SOURCES_$$*)) \
    $(LIBTOOLS) $(LIBIR) $(LIBLINK) $(LIBVERIFY) $(LIBCLASSFILE)
	@echo "  LD    $@"
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBCLASSFILE_LIBS) -lm

$(FUZZ_TARGETS:%=run-%): run-fuzz-%: $(BUILD)/fuzz_%
	@mkdir -p $(CORPUS) && $(FUZZ_SEEDS_$*)
	G_SLICE=always-malloc G_DEBUG=fatal-criticals JAVA_HOME=$(JDK) CLASSPATH=$<-library \
	    $< -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=20 $(FUZZ_OPTIONS_$*) \
	    -artifact_prefix=$(BUILD)/ $(CORPUS)
