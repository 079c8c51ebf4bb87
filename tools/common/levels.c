#include "levels.h"

typedef struct {
    FoundClass *found;
    uint32_t next;   /* of its supertypes */
    uint32_t height; /* so far */
} Climb;

bool has_too_many_levels(ClassPath *path, const CfClass *cls)
{
    g_autoptr(GArray) climbs = g_array_new(false, false, sizeof(Climb));
    g_autoptr(GHashTable) begun = g_hash_table_new(NULL, NULL);
    FoundClass start = {.cls = cls};

    g_array_append_vals(climbs, &(Climb){&start, 0, 1}, 1);
    while (climbs->len) {
        Climb *climb = &g_array_index(climbs, Climb, climbs->len - 1);
        const CfClass *file = climb->found->cls;

        if (!file->super_index || climb->next > file->interface_count) {
            climb->found->height = climb->height;
            g_array_set_size(climbs, climbs->len - 1);
            continue;
        }
        uint16_t index =
            climb->next < file->interface_count ? file->interfaces[climb->next] : file->super_index;
        FoundClass *above = (FoundClass *)class_path_find(path, cf_name(file, index));
        uint32_t height = above && above->cls ? above->height : 1;
        if (!height && g_hash_table_add(begun, above)) {
            g_array_append_vals(climbs, &(Climb){above, 0, 1}, 1);
        } else {
            climb->height = MAX(climb->height, height + 1);
            climb->next++;
        }
    }
    return start.height - 1 > MOST_LEVELS;
}
