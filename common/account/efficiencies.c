#include "common/account/efficiencies.h"

/* One amount of time from each of some timelines. */
struct amounts {
    double sum, most;
    size_t count;
};

struct sums {
    struct amounts thread_work, outside_mpi, gpu_work, gpu_active;
    double on_host, in_gpu_calls;
};

static void add_amount(struct amounts *amounts, int64_t time)
{
    amounts->sum += (double)time;
    amounts->most = MAX(amounts->most, (double)time);
    amounts->count++;
}

static const struct ledger *ledger_of(const struct efficiency_basis *basis, const struct timeline *timeline)
{
    return basis->undisturbed ? &timeline->undisturbed : &timeline->whole;
}

/* Whether some process has two timelines. */
static bool is_hybrid(const struct timelines *timelines)
{
    for (size_t i = 1; i < timelines->count; i++)
        if (timelines->items[i].process == timelines->items[i - 1].process)
            return true;
    return false;
}

/* In a hybrid run, each thread of a rank is outside MPI as long as the rank's main thread is. */
static void add_team(struct sums *sums, const struct efficiency_basis *basis, const struct timeline *first,
                     const struct timeline *end, bool hybrid)
{
    int64_t main_in_calls = 0;
    for (const struct timeline *timeline = first; timeline < end; timeline++)
        main_in_calls += timeline->main ? ledger_of(basis, timeline)->in_calls : 0;
    for (const struct timeline *timeline = first; timeline < end; timeline++) {
        const int64_t *times = ledger_of(basis, timeline)->times;
        if (timeline->gpu) {
            add_amount(&sums->gpu_work, times[ROLE_WORK]);
            add_amount(&sums->gpu_active, times[ROLE_WORK] + times[ROLE_COPY]);
            continue;
        }
        add_amount(&sums->thread_work, times[ROLE_WORK]);
        add_amount(&sums->outside_mpi,
                   basis->run_time - (hybrid ? main_in_calls : times[ROLE_MPI] + times[ROLE_IDLE]));
        sums->on_host += (double)(times[ROLE_WORK] + times[ROLE_SYNC] + times[ROLE_IDLE]);
        sums->in_gpu_calls += (double)times[ROLE_DEVICE];
    }
}

static struct efficiency ratio(double above, double below, const char *if_zero)
{
    return below > 0 ? (struct efficiency){NULL, above / below} : (struct efficiency){if_zero, 0};
}

static struct efficiency quotient(struct efficiency above, struct efficiency below)
{
    if (above.absent || below.absent)
        return (struct efficiency){above.absent ? above.absent : below.absent, 0};
    return ratio(above.value, below.value, "the ranks are in MPI all the time");
}

void efficiencies_set_absent(struct efficiencies *level, const char *reason)
{
    level->absent = reason;
    for (size_t factor = 0; factor < EFFICIENCY_FACTORS; factor++)
        level->factors[factor] = (struct efficiency){reason, 0};
}

/* Gives a level the three factors that all have. Without a timeline, all its factors are absent. */
static void fill_level(struct efficiencies *level, struct amounts useful, int64_t run_time,
                       const char *if_none)
{
    efficiencies_set_absent(level, if_none);
    level->absent = NULL;
    if (!useful.count)
        return;
    double mean = useful.sum / (double)useful.count;
    const char *no_time = "this span of time is empty";
    level->factors[EFFICIENCY_PARALLEL] = ratio(mean, (double)run_time, no_time);
    level->factors[EFFICIENCY_LOAD_BALANCE] =
        ratio(mean, useful.most, "nothing does any useful work in this span of time");
    level->factors[EFFICIENCY_COMMUNICATION] = ratio(useful.most, (double)run_time, no_time);
}

static void fill_mpi(struct efficiencies *mpi, const struct sums *sums, const struct efficiency_basis *basis)
{
    if (basis->no_mpi) {
        efficiencies_set_absent(mpi, basis->no_mpi);
        return;
    }
    fill_level(mpi, sums->outside_mpi, basis->run_time, "no thread has states");
    mpi->factors[EFFICIENCY_SERIALISATION] = basis->serialisation;
    mpi->factors[EFFICIENCY_TRANSFER] =
        quotient(mpi->factors[EFFICIENCY_COMMUNICATION], basis->serialisation);
}

static void fill_threads_alone(struct efficiencies levels[EFFICIENCY_LEVELS],
                               const struct efficiency_basis *basis)
{
    struct efficiencies *threads = &levels[LEVEL_THREADS_ALONE];
    *threads = levels[LEVEL_ALL_THREADS];
    if (basis->timelines->calls_mpi && basis->no_mpi)
        efficiencies_set_absent(threads, basis->no_mpi);
    for (size_t factor = 0; !basis->no_mpi && factor <= EFFICIENCY_COMMUNICATION; factor++)
        threads->factors[factor] = quotient(threads->factors[factor], levels[LEVEL_MPI].factors[factor]);
}

static void fill_device(struct efficiencies *device, const struct sums *sums, int64_t run_time)
{
    fill_level(device, sums->gpu_work, run_time, "the trace shows the calls to a GPU, but not the GPU");
    if (sums->gpu_work.count) {
        device->factors[EFFICIENCY_COMMUNICATION] =
            ratio(sums->gpu_work.most, sums->gpu_active.most, "no GPU does anything in this span of time");
        device->factors[EFFICIENCY_ORCHESTRATION] =
            ratio(sums->gpu_active.most, (double)run_time, "this span of time is empty");
    }
    device->factors[EFFICIENCY_OFFLOAD] =
        ratio(sums->on_host, sums->on_host + sums->in_gpu_calls, "no thread of the host counts");
    if (!sums->gpu_work.count && sums->in_gpu_calls == 0)
        efficiencies_set_absent(device, "the trace shows no use of a GPU");
}

void efficiencies_find(struct efficiencies levels[EFFICIENCY_LEVELS], const struct efficiency_basis *basis)
{
    const struct timelines *timelines = basis->timelines;
    struct sums sums = {0};
    bool hybrid = is_hybrid(timelines);
    for (struct timeline *first = timelines->items, *end; first < timelines->items + timelines->count;
         first = end) {
        end = timelines_team_end(timelines, first);
        add_team(&sums, basis, first, end, hybrid);
    }
    fill_level(&levels[LEVEL_ALL_THREADS], sums.thread_work, basis->run_time, "no thread has states");
    fill_mpi(&levels[LEVEL_MPI], &sums, basis);
    for (size_t factor = EFFICIENCY_SERIALISATION; factor <= EFFICIENCY_TRANSFER; factor++)
        levels[LEVEL_ALL_THREADS].factors[factor] = levels[LEVEL_MPI].factors[factor];
    if (hybrid && sums.thread_work.count)
        fill_threads_alone(levels, basis);
    else
        efficiencies_set_absent(&levels[LEVEL_THREADS_ALONE],
                                hybrid ? "no thread has states" : "no process has two timelines that count");
    fill_device(&levels[LEVEL_DEVICE], &sums, basis->run_time);
}
