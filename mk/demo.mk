DEMO := $(BUILD)/demo

# Even javac runs on modvm.
.PHONY: demo
demo: built
	$(BUILD)/bin/modvm --jdk=$(JDK) -m jdk.compiler/com.sun.tools.javac.Main -d $(DEMO) examples/Hello.java
	$(BUILD)/bin/cfdump $(DEMO)/Hello.class
	$(BUILD)/bin/modvm --jdk=$(JDK) --gc=semispace --engine=threaded -cp $(DEMO) Hello
