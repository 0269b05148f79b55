#include "common/account/loss_texts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/model/words.h"

enum {
    LEAST_SHARE = 100,  /* A finding costs at least one part in this many of all the timelines' time. */
    NAMED_PERCENT = 10, /* A second or third function is named if it has this much of a loss. */
    MOST_PERCENT = 75,  /* With this much, a rank has most of a loss, and the named functions tell it all. */
    GOOD_PERCENT = 30,  /* A severer drought is named if it has this much of the mildest one's loss. */
    WHOLE_PERCENT = 95, /* A stretch with this much of the run is as good as all of it. */
    NAMED_FUNCTIONS = 3,
    SHORT_NAME_BYTES = 40,
    SHOWN_NAME_BYTES = 100,
};

/* A sentence as it is being written about one group. */
struct sentence {
    FILE *text;
    const struct defs *defs;
    struct loss_group *group;
    const struct account *account;
    bool of_workers;
    struct blame functions[NAMED_FUNCTIONS], thread;
    struct drought drought; /* The one that a finding of starvation tells of. */
};

/* Keeps the `count` largest, in falling order. */
static void rank_blame(struct blame *largest, size_t count, struct blame blame)
{
    for (size_t i = 0; i < count; i++)
        if (blame.time > largest[i].time) {
            struct blame displaced = largest[i];
            largest[i] = blame;
            blame = displaced;
        }
}

static void find_culprits(struct sentence *sentence, const struct losses *losses)
{
    for (size_t i = 0; i < losses->blame_count; i++) {
        const struct blame *blame = &losses->blames[i];
        if (&losses->groups[blame->group] != sentence->group)
            continue;
        if (blame->kind == BLAME_THREAD)
            rank_blame(&sentence->thread, 1, *blame);
        else
            rank_blame(sentence->functions, NAMED_FUNCTIONS, *blame);
    }
}

static int percent_of_loss(const struct sentence *sentence, __int128_t time)
{
    __int128_t whole = sentence->group->loss.time;
    return (int)((100 * time + whole / 2) / whole);
}

/* In "solve(int) const" the brackets hold parameters. In "model.py(39): step" the name goes on after them. */
static bool starts_parameters(const char *at)
{
    if (*at != '(' || at[-1] == ' ' || at[-1] == ':')
        return false;
    for (size_t depth = 0; *at; at++) {
        depth += *at == '(';
        if (*at == ')' && !--depth)
            return !at[1] || at[1] == ' ';
    }
    return true;
}

/* A long name loses its list of parameters, and then its end. */
static size_t shown_length(const char *name)
{
    size_t length = strnlen(name, SHOWN_NAME_BYTES);
    for (size_t i = 1; length > SHORT_NAME_BYTES && i < length; i++)
        if (starts_parameters(name + i))
            return i;
    while (length && (name[length] & 0xc0) == 0x80)
        length--; /* Not in the middle of a UTF-8 character. */
    return length;
}

/* Writes nothing for NONE. */
static void put_name(const struct sentence *sentence, const char *before, uint32_t value)
{
    if (value == NONE)
        return;
    const char *name = value_at(sentence->defs, value)->name;
    size_t length = shown_length(name);
    fprintf(sentence->text, "%s%.*s%s", before, (int)length, name,
            name[length] && name[length] != '(' ? "..." : "");
}

/* Such as "threads of rank 3 wait 1.20 s". */
static void put_opening(const struct sentence *sentence, const char *subject, const char *verb)
{
    const struct loss *loss = &sentence->group->loss;
    fputs(subject, sentence->text);
    if (loss->ranks > 1 && percent_of_loss(sentence, sentence->group->most_in_team) >= MOST_PERCENT)
        fprintf(sentence->text, " of %zu ranks, mostly of %s,", loss->ranks,
                rank_words(sentence->defs, sentence->group->most_in).text);
    else if (loss->ranks > 1)
        fprintf(sentence->text, " of %zu ranks", loss->ranks);
    else if (loss->ranks && sentence->defs->processes.count > 1)
        fprintf(sentence->text, " of %s", rank_words(sentence->defs, loss->worst.process).text);
    fprintf(sentence->text, " %s %s", verb, time_words(loss->time).text);
}

static void put_function(const struct sentence *sentence, const struct blame *blame)
{
    if (blame->kind == BLAME_UNTRACED)
        fputs("untraced code", sentence->text);
    put_name(sentence, blame->kind == BLAME_UNTRACED ? " before " : "", (uint32_t)blame->culprit);
    if (blame->kind == BLAME_OTHER_GPU)
        fputs(" for another GPU", sentence->text);
    int percent = percent_of_loss(sentence, blame->time);
    if (percent < 100)
        fprintf(sentence->text, " (%d %%)", percent);
}

/* Such as "assemble (71 %) and read (20 %)". Writes nothing if the loss has no name to blame. */
static void put_functions(const struct sentence *sentence, const char *before)
{
    const struct blame *functions = sentence->functions;
    size_t count = 0;
    while (count < NAMED_FUNCTIONS && functions[count].time &&
           (functions[count].culprit != NONE || functions[count].kind == BLAME_UNTRACED) &&
           (!count || percent_of_loss(sentence, functions[count].time) >= NAMED_PERCENT))
        count++;
    __int128_t named = 0;
    for (size_t i = 0; i < count; i++) {
        fputs(!i ? before : i + 1 < count ? ", " : " and ", sentence->text);
        put_function(sentence, &functions[i]);
        named += functions[i].time;
    }
    if (count && percent_of_loss(sentence, named) < MOST_PERCENT)
        fputs(", among others", sentence->text);
}

static void put_last_thread(const struct sentence *sentence)
{
    int percent = percent_of_loss(sentence, sentence->thread.time);
    if (percent <= 50)
        fputs(" for whichever thread is last", sentence->text);
    else
        fprintf(sentence->text, " for thread %" PRIu64, sentence->thread.culprit);
    if (percent > 50 && percent < 100)
        fprintf(sentence->text, " (%d %% of it) or another", percent);
}

static void put_imbalance(const struct sentence *sentence)
{
    const struct loss_group *group = sentence->group;
    uint32_t state = group->loss.state;
    bool joins = state != NONE && value_at(sentence->defs, state)->meaning.construct == CONSTRUCT_JOIN;
    put_opening(sentence, "threads", joins ? "idle for" : "wait");
    if (state == NONE && group->caller == NONE)
        fputs(" in parallel regions", sentence->text);
    put_name(sentence, joins ? " while the main thread waits in " : " in ", state);
    put_name(sentence, state == NONE ? " in the parallel region " : " inside ", group->caller);
    put_last_thread(sentence);
    if (group->loss.function != group->caller)
        put_name(sentence, ", which meanwhile runs mostly ", group->loss.function);
}

static bool is_standstill(const struct drought *drought)
{
    const struct loss_instance *stretch = &drought->instance;
    return stretch->time == (__int128_t)drought->team_size * (stretch->to - stretch->from);
}

/* Such as "2.75 of the 4 are idle". */
static void put_idle_share(const struct sentence *sentence)
{
    const struct loss_instance *stretch = &sentence->drought.instance;
    size_t size = sentence->drought.team_size;
    if (is_standstill(&sentence->drought) && size == 2)
        fputs("both", sentence->text);
    else if (is_standstill(&sentence->drought))
        fprintf(sentence->text, "all %zu", size);
    else
        fprintf(sentence->text, "on average %.3g of the %zu",
                (double)stretch->time / (double)(stretch->to - stretch->from), size);
    if (sentence->group->loss.ranks > 1)
        fprintf(sentence->text, " of %s", rank_words(sentence->defs, stretch->process).text);
    fputs(" are idle", sentence->text);
}

/* A standstill has sharp ends, which are worth telling however long it is. */
static bool fills_run(const struct sentence *sentence, const struct drought *drought)
{
    return !is_standstill(drought) && (__int128_t)100 * (drought->instance.to - drought->instance.from) >=
                                          (__int128_t)WHOLE_PERCENT * sentence->account->run_time;
}

static void put_starvation(const struct sentence *sentence, const char *threads)
{
    const struct loss_instance *stretch = &sentence->drought.instance;
    put_opening(sentence, threads, "have nothing to run for");
    if (fills_run(sentence, &sentence->drought))
        fputs(", spread over the whole run", sentence->text);
    else
        fprintf(sentence->text, ", most of all in the %s from %s on",
                time_words(stretch->to - stretch->from).text,
                stretch->from ? time_words(stretch->from).text : "the start");
    if (sentence->drought.team_size > 1) {
        fputs(fills_run(sentence, &sentence->drought) ? ", in which " : ", when ", sentence->text);
        put_idle_share(sentence);
    }
}

static void put_runtime(const struct sentence *sentence)
{
    put_opening(sentence, sentence->of_workers ? "workers" : "threads", "spend");
    put_name(sentence,
             sentence->of_workers ? " in the runtime's state "
                                  : " waiting while none is seen to work, and the main thread is in ",
             sentence->group->loss.state);
}

static void put_copies(const struct sentence *sentence)
{
    if (sentence->of_workers || !sentence->account->gpu_count)
        put_opening(sentence, sentence->of_workers ? "workers" : "threads", "spend");
    else if (sentence->account->gpu_count == 1)
        put_opening(sentence, "the GPU", "spends");
    else
        put_opening(sentence, "GPUs", "spend");
    fprintf(sentence->text, " on copies that no %s hides", sentence->of_workers ? "task" : "kernel");
    put_functions(sentence, ", in ");
}

static void put_sentence(const struct sentence *sentence)
{
    const char *threads = sentence->of_workers ? "workers" : "threads";
    bool one_gpu = sentence->account->gpu_count == 1;
    switch (sentence->group->loss.kind) {
    case LOSS_SERIAL:
        put_opening(sentence, threads, "idle for");
        put_functions(sentence, " while the main thread alone runs ");
        break;
    case LOSS_IMBALANCE:
        put_imbalance(sentence);
        break;
    case LOSS_LOCK:
        put_opening(sentence, threads, "wait");
        put_name(sentence, " to get a lock, in ", sentence->group->loss.state);
        put_name(sentence, " inside ", sentence->group->caller);
        break;
    case LOSS_STARVATION:
        put_starvation(sentence, threads);
        break;
    case LOSS_RUNTIME:
        put_runtime(sentence);
        break;
    case LOSS_IO:
        put_opening(sentence, "file I/O", "takes");
        put_functions(sentence, ", in ");
        break;
    case LOSS_GPU_IDLE:
        put_opening(sentence, one_gpu ? "the GPU" : "GPUs", one_gpu ? "idles for" : "idle for");
        put_functions(sentence, " while the host is in ");
        break;
    case LOSS_COPY:
        put_copies(sentence);
        break;
    default:
        put_opening(sentence, "the host", "spends");
        put_functions(sentence, " on a GPU that the trace does not show, in ");
    }
}

static const char *keep_text(struct arena *arena, char *text)
{
    const char *copy = arena_text(arena, text, strlen(text));
    free(text);
    return copy;
}

static char *options_for(const struct defs *defs, const struct loss_instance *worst)
{
    struct words window = window_words(worst->from, worst->to);
    if (worst->process == NONE || defs->processes.count == 1)
        return mem_printf("%s", window.text);
    return mem_printf("%s --ranks %" PRIu64, window.text, process_at(defs, worst->process)->rank);
}

/*
 * A drought tells more than the longest stretch in which any worker starves, unless it is a mere moment. A
 * severer one tells more still, if it has a good part of that loss. The whole run is no use as a worst
 * instance, so the largest drought that is shorter stands in for it.
 */
static void choose_drought(struct sentence *sentence)
{
    struct loss_group *group = sentence->group;
    const struct drought *droughts = group->droughts, *end = droughts + SEVERITIES;
    sentence->drought = (struct drought){group->loss.worst, 0, group->worst_team_size};
    if (100 * droughts->instance.time < NAMED_PERCENT * group->loss.worst.time)
        return;
    for (const struct drought *drought = droughts; drought < end; drought++)
        if (100 * drought->instance.time >= GOOD_PERCENT * droughts->instance.time)
            sentence->drought = *drought;
    const struct drought *worst = &sentence->drought;
    for (const struct drought *drought = droughts; drought < end && fills_run(sentence, worst); drought++)
        worst = drought->excess > 0 ? drought : worst;
    group->loss.worst = worst->instance;
}

/* `sentence` has all but its text and its culprits. */
static struct loss describe(struct sentence sentence, const struct losses *losses, struct arena *arena)
{
    char *text;
    size_t length;
    struct loss_group *group = sentence.group;
    sentence.text = open_memstream(&text, &length);
    if (!sentence.text)
        mem_exhausted();
    find_culprits(&sentence, losses);
    choose_drought(&sentence);
    const struct blame *most = sentence.functions;
    group->loss.function = !most->time                    ? group->caller
                           : most->kind == BLAME_UNTRACED ? NONE
                                                          : (uint32_t)most->culprit;
    put_sentence(&sentence);
    if (fclose(sentence.text))
        mem_exhausted();
    group->loss.text = keep_text(arena, text);
    group->loss.options = keep_text(arena, options_for(losses->defs, &group->loss.worst));
    return group->loss;
}

/* The group with the most time among those that have no text yet, or NULL. */
static struct loss_group *largest_left(const struct losses *losses)
{
    struct loss_group *largest = NULL;
    for (size_t i = 0; i < losses->group_count; i++)
        if (!losses->groups[i].loss.text && (!largest || losses->groups[i].loss.time > largest->loss.time))
            largest = &losses->groups[i];
    return largest;
}

void loss_texts_fill(struct account *account, const struct losses *losses, bool of_workers,
                     struct arena *arena)
{
    __int128_t all =
        (__int128_t)(account->run_time - account->disturbed) * (account->thread_count + account->gpu_count);
    struct loss_group *group;
    while (account->loss_count < MAX_FINDINGS && (group = largest_left(losses)) &&
           group->loss.time * LEAST_SHARE >= all)
        account->losses[account->loss_count++] = describe(
            (struct sentence){
                .defs = losses->defs, .group = group, .account = account, .of_workers = of_workers},
            losses, arena);
}
