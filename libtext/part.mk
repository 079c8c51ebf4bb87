# Text, instructions as text, and the JSON writer, for the tools and the VM. It is not installed.
TEXT_OBJECTS := $(call objects,$(wildcard libtext/*.c))
