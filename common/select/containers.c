#include "common/select/containers.h"

struct container_choice {
    struct layout *layout; /* Of all tracks, for their names. */
    struct plain_names plain;
    bool *kept;
    size_t judged, capacity;
};

static bool want_all(void *user, uint32_t track)
{
    (void)user;
    (void)track;
    return true;
}

struct container_choice *container_choice_open(const struct defs *defs, const struct settings *settings,
                                               const struct hostfile *hostfile)
{
    if (!settings->containers.count)
        return NULL;
    struct container_choice *choice = mem_zeroed(1, sizeof *choice);
    choice->layout = layout_open(defs, settings, hostfile, want_all, NULL);
    choice->plain = (struct plain_names){.defs = defs, .layout = choice->layout};
    return choice;
}

/* The root matches nothing: its name, root or 0, is too easily hit by chance. */
static bool keeps_container(struct container_choice *choice, uint32_t id)
{
    GROW_TO(choice->kept, choice->capacity, id);
    while (choice->judged < id) {
        uint32_t next = (uint32_t)++choice->judged;
        const struct container *container = &choice->layout->containers[next];
        choice->kept[next] = choice->kept[container->parent] ||
                             patterns_match(&choice->layout->settings->containers, container->name,
                                            plain_container_name(&choice->plain, next));
    }
    return choice->kept[id];
}

bool container_choice_keeps(struct container_choice *choice, uint32_t id)
{
    const struct track *track = track_at(choice->layout->defs, id);
    return keeps_container(choice, layout_place(choice->layout, id)) ||
           (track->kind == TRACK_SIDE && keeps_container(choice, layout_place(choice->layout, track->owner)));
}

void container_choice_close(struct container_choice *choice)
{
    if (!choice)
        return;
    plain_names_free(&choice->plain);
    layout_close(choice->layout);
    free(choice->kept);
    free(choice);
}
