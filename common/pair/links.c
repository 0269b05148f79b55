#include "common/pair/links.h"

uint32_t links_join_attributes(struct links *links, uint32_t of_send, uint32_t of_receive)
{
    struct attribute_store *store = links->defs->attributes;
    attribute_store_get(store, of_send, &links->lists[0]);
    attribute_store_get(store, of_receive, &links->lists[1]);
    for (struct attribute attribute; attribute_list_next(&links->lists[1], &attribute);) {
        attribute.at_end = true;
        attribute_list_add(&links->lists[0], &attribute);
    }
    return attribute_store_put(store, &links->lists[0]);
}

void links_free(struct links *links)
{
    events_free(&links->out);
    attribute_list_free(&links->lists[0]);
    attribute_list_free(&links->lists[1]);
}
