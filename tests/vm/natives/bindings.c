/* Prints the class and name of each method that libjvm.so's tables bind. The tables are the
 * arguments. */
#include "jdk/bindings.h"
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++)
        for (const VmClassBindings *row = dlsym(RTLD_DEFAULT, arguments[i]); row->class_name; row++)
            for (const VmBinding *binding = row->bindings; binding->name; binding++)
                printf("%s.%s\n", row->class_name, binding->name);
    return 0;
}
