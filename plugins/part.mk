# Each folder under plugins/KIND/ becomes plugins/KIND/NAME.so beside libjvm.so, but for the
# interpreter that two engines share, and the connection graph that two analyses do.
INTERP := plugins/engine/interp/
CONNECTIONS := plugins/escape/graph/
PLUGINS := $(patsubst %/,$(VM_DIR)/%.so,\
    $(filter-out $(INTERP) $(CONNECTIONS),$(wildcard plugins/*/*/)))
PRODUCTS += $(PLUGINS)

PLUGIN_FLAGS := $(VM_PUBLIC_FLAGS) -fvisibility=hidden
$(BUILD)/obj/plugins/%.o: PART_FLAGS := $(PLUGIN_FLAGS)

# Handlers jump to each other by tail calls, which need optimisation and no instrumentation in any
# mode. Vector instructions would only delay their narrow loads and stores.
$(BUILD)/obj/plugins/engine/interp/handlers.o: PART_FLAGS := $(PLUGIN_FLAGS) -O2 \
    -fno-sanitize=all -fomit-frame-pointer -fno-stack-protector -fcf-protection=none \
    -fno-tree-vectorize -fno-tree-slp-vectorize -falign-functions=32

$(VM_DIR)/plugins/engine/threaded.so $(VM_DIR)/plugins/engine/jit.so: \
    $(call objects,$(wildcard $(INTERP)*.c))

$(VM_DIR)/plugins/escape/connection.so $(VM_DIR)/plugins/escape/partial.so: \
    $(call objects,$(wildcard $(CONNECTIONS)*.c))

# An analysis gets the libraries from its host, which may be cfescape.
ANALYSES := $(filter $(VM_DIR)/plugins/escape/%,$(PLUGINS))
$(filter-out $(ANALYSES),$(PLUGINS)): HOST_LIBS = $(NO_UNDEFINED) $(LIBJVM)

$(PLUGINS): $(VM_DIR)/plugins/%.so: \
    $$(call objects,$$(wildcard plugins/$$*/*.c plugins/$$*/*/*.c)) | $(LIBJVM)
	@mkdir -p $(@D)
	@echo "  LD    $@"
	@$(LINK) -shared -o $@ $^ $(HOST_LIBS) $(GLIB_LIBS) -lm
