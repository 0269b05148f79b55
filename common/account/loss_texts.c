#include "common/account/loss_texts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/model/words.h"

enum {
    LEAST_SHARE = 100,  /* A finding costs at least one part in this many of all the timelines' time. */
    NAMED_PERCENT = 10, /* A second or third function is named if it has this much of a loss. */
    NAMED_FUNCTIONS = 3,
    SHOWN_NAME_BYTES = 100,
};

/* A sentence as it is being written about one group. */
struct sentence {
    FILE *text;
    const struct defs *defs;
    const struct loss_group *group;
    const char *threads; /* "threads" or "workers". */
    struct blame functions[NAMED_FUNCTIONS], thread;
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
    for (const struct blame *blame = losses->blames; blame < losses->blames + losses->blame_count; blame++) {
        if (&losses->groups[blame->group] != sentence->group)
            continue;
        if (blame->of_thread)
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

/* Writes nothing for NONE. */
static void put_name(const struct sentence *sentence, const char *before, uint32_t value)
{
    if (value == NONE)
        return;
    const char *name = value_at(sentence->defs, value)->name;
    size_t length = strnlen(name, SHOWN_NAME_BYTES);
    while (length && (name[length] & 0xc0) == 0x80)
        length--; /* Not in the middle of a UTF-8 character. */
    fprintf(sentence->text, "%s%.*s%s", before, (int)length, name, name[length] ? "..." : "");
}

/* Such as "threads of rank 3 wait 1.20 s". */
static void put_opening(const struct sentence *sentence, const char *subject, const char *verb)
{
    const struct loss *loss = &sentence->group->loss;
    fputs(subject, sentence->text);
    if (loss->ranks > 1)
        fprintf(sentence->text, " of %zu ranks", loss->ranks);
    else if (loss->ranks && sentence->defs->processes.count > 1)
        fprintf(sentence->text, " of %s", rank_words(sentence->defs, loss->worst.process).text);
    fprintf(sentence->text, " %s %s", verb, time_words(loss->time).text);
}

/* Such as ": 71 % in assemble, 20 % in read". */
static void put_functions(const struct sentence *sentence, const char *unnamed)
{
    for (size_t i = 0; i < NAMED_FUNCTIONS && sentence->functions[i].time; i++) {
        uint32_t value = (uint32_t)sentence->functions[i].culprit;
        int percent = percent_of_loss(sentence, sentence->functions[i].time);
        if ((i && percent < NAMED_PERCENT) || (value == NONE && !unnamed))
            break;
        fprintf(sentence->text, "%s %d %% ", i ? "," : ":", percent);
        if (value == NONE)
            fputs(unnamed, sentence->text);
        put_name(sentence, "in ", value);
    }
}

static void put_imbalance(const struct sentence *sentence)
{
    const struct loss_group *group = sentence->group;
    int percent = percent_of_loss(sentence, sentence->thread.time);
    put_opening(sentence, "threads", "wait");
    if (percent > 50)
        fprintf(sentence->text, " for thread %" PRIu64, sentence->thread.culprit);
    else
        fputs(" for whichever of them is last", sentence->text);
    if (percent > 50 && percent < 100)
        fprintf(sentence->text, " (%d %% of it) and others", percent);
    put_name(sentence, " in ", group->loss.state);
    put_name(sentence, group->loss.state == NONE ? " in " : ", inside ", group->caller);
    if (group->loss.function != group->caller)
        put_name(sentence, "; meanwhile it mostly runs ", group->loss.function);
}

static void put_starvation(const struct sentence *sentence)
{
    const struct loss_group *group = sentence->group;
    const struct loss_instance *worst = &group->loss.worst;
    double starving = (double)worst->time / (double)(worst->to - worst->from);
    put_opening(sentence, sentence->threads, "have nothing to run for");
    fprintf(sentence->text, "; at worst %.3g", starving);
    if (group->worst_team_size)
        fprintf(sentence->text, " of %zu", group->worst_team_size);
    fprintf(sentence->text, " on average, for the %s", time_words(worst->to - worst->from).text);
    fprintf(sentence->text, " from %s on", worst->from ? time_words(worst->from).text : "the start");
}

static void put_runtime(const struct sentence *sentence, bool of_workers)
{
    put_opening(sentence, sentence->threads, of_workers ? "spend" : "lose");
    put_name(sentence,
             of_workers ? " in the runtime, in " : " while none of them works and the main thread is in ",
             sentence->group->loss.state);
}

static void put_sentence(const struct sentence *sentence, bool of_workers)
{
    const char *untraced = "outside any traced function";
    switch (sentence->group->loss.kind) {
    case LOSS_SERIAL:
        put_opening(sentence, "threads", "idle for");
        fputs(" while the main thread runs alone", sentence->text);
        put_functions(sentence, untraced);
        break;
    case LOSS_IMBALANCE:
        put_imbalance(sentence);
        break;
    case LOSS_LOCK:
        put_opening(sentence, "threads", "wait");
        put_name(sentence, " to get a lock, in ", sentence->group->loss.state);
        put_name(sentence, ", inside ", sentence->group->caller);
        break;
    case LOSS_STARVATION:
        put_starvation(sentence);
        break;
    case LOSS_RUNTIME:
        put_runtime(sentence, of_workers);
        break;
    case LOSS_IO:
        put_opening(sentence, sentence->threads, "spend");
        fputs(" on file I/O", sentence->text);
        put_functions(sentence, NULL);
        break;
    case LOSS_GPU_IDLE:
        put_opening(sentence, "GPUs", "idle for");
        fputs(" while the host is elsewhere", sentence->text);
        put_functions(sentence, untraced);
        break;
    case LOSS_COPY:
        put_opening(sentence, of_workers ? "workers" : "GPUs", "spend");
        fputs(of_workers ? " on copies that no task hides" : " on copies that no kernel hides",
              sentence->text);
        put_functions(sentence, NULL);
        break;
    default:
        put_opening(sentence, "threads", "spend");
        fputs(" in the library of a GPU that the trace does not show", sentence->text);
        put_functions(sentence, NULL);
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

static struct loss describe(const struct losses *losses, struct loss_group *group, bool of_workers,
                            struct arena *arena)
{
    char *text;
    size_t length;
    struct sentence sentence = {open_memstream(&text, &length), losses->defs, group,
                                .threads = of_workers ? "workers" : "threads"};
    if (!sentence.text)
        mem_exhausted();
    find_culprits(&sentence, losses);
    group->loss.function = sentence.functions->time ? (uint32_t)sentence.functions->culprit : group->caller;
    put_sentence(&sentence, of_workers);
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
    __int128_t all = (__int128_t)account->run_time * (account->thread_count + account->gpu_count);
    struct loss_group *group;
    while (account->loss_count < MAX_FINDINGS && (group = largest_left(losses)) &&
           group->loss.time * LEAST_SHARE >= all)
        account->losses[account->loss_count++] = describe(losses, group, of_workers, arena);
}
