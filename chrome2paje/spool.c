#include "chrome2paje/spool.h"

#include <string.h>

enum {
    SPOOL_BLOCK_BYTES = 3000 /* A block ends with the first event that passes this. */
};

static void end_block(struct spool_writer *writer)
{
    struct rank_file *file = writer->file;
    GROW_TO(file->blocks, file->block_capacity, file->block_count);
    file->blocks[file->block_count++] = attribute_store_put(writer->store, &writer->block);
    writer->block.size = 0;
}

void spool_add(struct spool_writer *writer, struct spooled event, const struct attribute_list *attributes)
{
    struct attribute_list *block = &writer->block;
    event.attribute_bytes = attributes ? (uint32_t)attributes->size : 0;
    GROW_TO(block->bytes, block->capacity, block->size + sizeof event + event.attribute_bytes);
    memcpy(block->bytes + block->size, &event, sizeof event);
    if (event.attribute_bytes)
        memcpy(block->bytes + block->size + sizeof event, attributes->bytes, event.attribute_bytes);
    block->size += sizeof event + event.attribute_bytes;
    if (block->size > SPOOL_BLOCK_BYTES)
        end_block(writer);
}

void spool_finish(struct spool_writer *writer)
{
    if (writer->block.size)
        end_block(writer);
    attribute_list_free(&writer->block);
}

bool spool_next(struct attribute_store *store, struct rank_file *file, struct spooled *event,
                struct attribute_list *attributes)
{
    struct spool_place *place = &file->place;
    if (!file->block.size && place->block < file->block_count)
        attribute_store_get(store, file->blocks[place->block], &file->block);
    if (place->offset >= file->block.size)
        return false;
    memcpy(event, file->block.bytes + place->offset, sizeof *event);
    *attributes = (struct attribute_list){file->block.bytes + place->offset + sizeof *event,
                                          .size = event->attribute_bytes};
    place->offset += sizeof *event + event->attribute_bytes;
    if (place->offset == file->block.size)
        spool_go_to(file, (struct spool_place){place->block + 1, 0});
    return true;
}

void spool_go_to(struct rank_file *file, struct spool_place place)
{
    file->place = place;
    file->block.size = 0;
}
