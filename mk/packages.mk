# Debian packages. Compiler flags and the JDK's path are worked out while make reads its files, so
# a target that installs packages does its work in a second make.
AGAIN = $(MAKE) --no-print-directory

package_lists = $(wildcard $(patsubst %,mk/packages/%.txt,$(1)))
BUILD_LIST := $(call package_lists,build)
LISTS_lint := $(call package_lists,lint)
LISTS_format := $(LISTS_lint)
LISTS_test := $(filter-out $(call package_lists,lint bench*),$(call package_lists,*))
LISTS_soak := $(LISTS_test)
LISTS_races := $(LISTS_test)
LISTS_test-full := $(LISTS_test) $(call package_lists,optional/breadth optional/corpus optional/visualvm)
LISTS_bench := $(LISTS_test) $(call package_lists,bench*) \
    $(if $(findstring breadth,$(ARGS)),$(call package_lists,optional/breadth)) \
    $(if $(filter heapgraph,$(BENCH)),$(call package_lists,optional/visualvm))

# One installation and one build serve all the goals, as make runs goals in parallel.
.PHONY: packages built
packages:
	@mk/install-packages $(BUILD_LIST) $(foreach goal,$(MAKECMDGOALS),$(LISTS_$(goal)))

built: packages
	+@$(AGAIN) all
