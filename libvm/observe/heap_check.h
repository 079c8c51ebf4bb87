/* --verify-heap. */
#pragma once

/* With the world stopped, checks every reference that the roots lead to. The first fault ends the
 * process, with a message in which `moment` says when it was found. */
void vm_check_heap(const char *moment);
