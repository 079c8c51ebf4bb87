# A folder for JAVA_HOME: programs that run on our VM, and links to the rest of the JDK.
# Each program is a copy, since it knows itself by its file's name, whatever link leads to it.
STAND_IN := $(BUILD)/lib/jvmkit-jdk
STAND_IN_PROGRAMS := $(addprefix $(STAND_IN)/bin/,java javac javadoc javap jar jarsigner jdeps keytool)
STAND_IN_LINKS := $(addprefix $(STAND_IN)/,conf include lib release)
PRODUCTS += $(STAND_IN_PROGRAMS) $(STAND_IN_LINKS)

$(STAND_IN_PROGRAMS): $(call objects,tools/stand_in/main.c)
	@mkdir -p $(@D)
	@echo "  LD    $@"
	@$(LINK) -o $@ $^ $(GLIB_LIBS)

# A link has its target's date, so one that leads to another JDK would pass for up to date.
.PHONY: $(foreach link,$(STAND_IN_LINKS), \
    $(if $(filter $(realpath $(JDK)/$(notdir $(link))),$(realpath $(link))),,$(link)))
$(STAND_IN_LINKS):
	@mkdir -p $(@D)
	@ln -sfn $(abspath $(JDK))/$(@F) $@
