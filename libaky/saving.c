#include "libaky/saving.h"

#include "libaky/folder.h"
#include "libaky/stream.h"
#include "libaky/writer.h"

enum {
    MAX_WAIT_MS = 5000
};

static void publish_job(void *identity)
{
    uint32_t revision = tracer.identity.revision + 1;
    tracer.identity = *(const struct identity *)identity;
    tracer.identity.revision = revision;
    streams_save(false);
}

void saving_publish(const struct identity *identity)
{
    tracer.has_peers = identity->ranks > 1;
    writer_run(publish_job, (void *)identity);
}

static void clear_folder_job(void *run)
{
    folder_set_aside(*(const uint64_t *)run, 0, 1);
}

void saving_clear_folder(uint64_t run)
{
    writer_run(clear_folder_job, &run);
}

static void save_job(void *unused)
{
    (void)unused;
    streams_save(false);
}

void saving_now(void)
{
    writer_run(save_job, NULL);
}

static void save_at_end_job(void *complete)
{
    struct identity *identity = &tracer.identity;
    if (!identity->named && tracer.streams) {
        if (!identity->spawned)
            folder_set_aside(tracer.process_id, identity->rank, identity->ranks);
        identity->named = true;
        identity->revision++;
    }
    streams_save(*(const bool *)complete);
}

void saving_at_end(bool complete)
{
    writer_run(save_at_end_job, &complete);
}

void saving_wait_for_other_ranks(void)
{
    uint64_t ms = tracer.save_ms < MAX_WAIT_MS / 3 ? 3 * tracer.save_ms : MAX_WAIT_MS;
    static atomic_bool waited;
    if (tracer.in_mpi && tracer.has_peers && !waited && tracer_owns_process()) {
        platform_sleep_ms(ms);
        waited = true;
    }
}
