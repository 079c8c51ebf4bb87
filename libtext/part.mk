# The formats that the tools and the VM share: text, instructions and JSON. It is not installed.
TEXT_OBJECTS := $(call objects,$(wildcard libtext/*.c))
