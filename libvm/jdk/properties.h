/* The system properties that the library expects of a VM. */
#pragma once

/* Sets those that no option has set. The JDK and the plugins have been chosen. */
void vm_add_default_properties(void);
