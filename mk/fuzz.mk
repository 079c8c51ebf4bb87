# Each target runs libFuzzer, with ASan and UBSan, for FUZZ_SECONDS. The corpora stay in
# $(BUILD)/fuzz, so a later run goes on from there.
#   fuzz             libclassfile, and the views of cfdump and cpdump
#   fuzz-verify      libverify and cfverify
#   fuzz-heapgraph   the HPROF reader, and heapgraph's views
#   fuzz-ir          the IR's reader, checker, printer and passes
#   fuzz-oracle      cfescape's reader of the oracle's file
FUZZ_SECONDS ?= 900
FUZZ_TARGETS := fuzz fuzz-verify fuzz-heapgraph fuzz-ir fuzz-oracle

# These packages are large, so only the targets that need them install them.
$(foreach target,$(FUZZ_TARGETS),$(eval packages: LISTS_$(target) += mk/packages/optional/fuzz.txt))
packages: LISTS_test-full += $(patsubst %,mk/packages/optional/%.txt,breadth corpus visualvm)
packages: LISTS_bench += $(if $(findstring breadth,$(ARGS)),mk/packages/optional/breadth.txt)
packages: LISTS_bench += $(if $(filter heapgraph,$(BENCH)),mk/packages/optional/visualvm.txt)

$(call objects,$(wildcard $(patsubst %,tests/%/fuzz_*.c,classfile verify heapgraph))): PART_FLAGS := -Itools

tool_objects = $(call objects,$(filter-out %/main.c $(2),$(wildcard $(1:%=tools/%/*.c))))
$(BUILD)/fuzz_class: $(call objects,tests/classfile/fuzz_class.c) $(call tool_objects,cfdump cpdump)
$(BUILD)/fuzz_verify: $(call objects,tests/verify/fuzz_verify.c) $(call tool_objects,cfverify)
$(BUILD)/fuzz_hprof: $(call objects,tests/heapgraph/fuzz_hprof.c) $(call tool_objects,heapgraph,%/files.c)
$(BUILD)/fuzz_ir: $(call objects,tests/ir/fuzz_ir.c) $(LIBIR) $(LIBLINK)
$(call objects,tests/ir/fuzz_ir.c): PART_FLAGS := $(VM_PUBLIC_FLAGS)
$(BUILD)/fuzz_oracle: $(call objects,tests/escape/fuzz_oracle.c) $(call tool_objects,cfescape) \
    $(LIBIR) $(LIBLINK)
$(call objects,tests/escape/fuzz_oracle.c): PART_FLAGS := -Itools $(VM_PUBLIC_FLAGS)

$(addprefix $(BUILD)/fuzz_,class verify hprof ir oracle): $(LIBTOOLS) $(LIBVERIFY) $(LIBCLASSFILE)
	@echo "  LD    $@"
	@$(LINK) -fsanitize=fuzzer -o $@ $(filter %.o,$^) \
	    -Wl,--start-group $(filter %.a,$^) -Wl,--end-group $(LIBCLASSFILE_LIBS) -lm

.PHONY: $(FUZZ_TARGETS) $(FUZZ_TARGETS:%=run-%)
$(FUZZ_TARGETS): packages
	+@$(AGAIN) BUILD=$(BUILD)/fuzz MODE=sanitize CC=clang CFLAGS=-fsanitize=fuzzer-no-link run-$@

RUN_FUZZER = G_SLICE=always-malloc G_DEBUG=fatal-criticals $< -max_total_time=$(FUZZ_SECONDS) \
    -artifact_prefix=$(BUILD)/ $<-corpus

run-fuzz: $(BUILD)/fuzz_class
	@$(WITH_SETTINGS) $(PYTHON) tests/classfile/specimens.py $<-corpus
	$(RUN_FUZZER) -max_len=8192 -timeout=20

run-fuzz-verify: $(BUILD)/fuzz_verify
	@$(WITH_SETTINGS) $(PYTHON) tests/verify/rules.py $<-corpus $<-library
	JAVA_HOME=$(JDK) CLASSPATH=$<-library $(RUN_FUZZER) -max_len=4096 -timeout=120

run-fuzz-heapgraph: $(BUILD)/fuzz_hprof
	@$(WITH_SETTINGS) $(PYTHON) -m heapgraph.made_up $<-corpus
	$(RUN_FUZZER) -max_len=8192 -timeout=20

run-fuzz-ir: $(BUILD)/fuzz_ir
	@mkdir -p $<-corpus && cat tests/ir/*/*.ir tests/ir/*/*.out | csplit -szf $<-corpus/seed -n 3 - '/^graph /' '{*}'
	$(RUN_FUZZER) -max_len=4096 -timeout=20

run-fuzz-oracle: $(BUILD)/fuzz_oracle
	@mkdir -p $<-corpus && cp tests/escape/seed.oracle $<-corpus
	$(RUN_FUZZER) -max_len=2048 -timeout=20
