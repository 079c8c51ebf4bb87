# Text, and the streaming JSON writer, which the tools and the VM share. It is not installed.
TEXT_OBJECTS := $(call objects,$(wildcard libtext/*.c))
