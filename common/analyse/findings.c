#include "common/analyse/findings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/analyse/sums.h"
#include "common/model/site.h"
#include "common/model/words.h"

enum {
    LONGEST_LEAD_UP = 9, /* The window of a finding begins at most so many times its wait before that. */
};

/* A text that is being written. */
struct sentence {
    FILE *stream;
    char *text;
    size_t length;
};

static void start_sentence(struct sentence *sentence)
{
    sentence->stream = open_memstream(&sentence->text, &sentence->length);
    if (!sentence->stream)
        mem_exhausted();
}

static const char *end_sentence(struct sentence *sentence, struct arena *arena)
{
    if (fclose(sentence->stream))
        mem_exhausted();
    const char *text = arena_text(arena, sentence->text, sentence->length);
    free(sentence->text);
    return text;
}

/* Such as "MPI_Send at solve (solver.c:120)". */
static void put_call(FILE *out, const struct defs *defs, uint32_t value, uint32_t site)
{
    const char *name = value_at(defs, value)->name;
    size_t length = name_mpi_call(&name, strlen(name));
    size_t without_parameters = *name == '(' ? strlen(name) : strcspn(name, "(");
    fprintf(out, "%.*s", (int)(length ? length : without_parameters), name);
    char *place = site == NO_SITE ? NULL : site_text(defs, site);
    if (place)
        fprintf(out, " at %s", place);
    free(place);
}

/* Such as "rank 3" or "15 ranks". */
static struct words waiter_words(const struct defs *defs, const struct finding *finding)
{
    struct words words = rank_words(defs, finding->worst.waiter);
    if (finding->waiting_ranks > 1)
        snprintf(words.text, sizeof words.text, "%zu ranks", finding->waiting_ranks);
    return words;
}

static void put_waiting(FILE *out, const struct defs *defs, const struct finding *finding,
                        const struct suspect *suspect)
{
    struct words waiters = waiter_words(defs, finding);
    if (suspect->ranks > 1)
        fprintf(out, "%zu ranks, each in its turn, make", suspect->ranks);
    else
        fprintf(out, "%s makes", rank_words(defs, finding->cause).text);
    if (suspect->direct)
        fprintf(out, " %s wait %s%s in ", waiters.text, time_words(suspect->direct).text,
                suspect->at_several_calls ? ", most of all" : "");
    else
        fprintf(out, " others wait %s, by holding up %s in ", time_words(suspect->indirect).text,
                waiters.text);
    fputs(finding->kind == WAIT_POLLING ? "a loop of " : "", out);
    put_call(out, defs, finding->call, finding->site);
    if (finding->cause_site != NO_SITE &&
        (finding->cause_site != finding->site || finding->cause_call != finding->call)) {
        fprintf(out, " for %s ", suspect->ranks > 1 ? "their" : "its");
        put_call(out, defs, finding->cause_call, finding->cause_site);
    } else if (finding->kind == WAIT_LATE_RECEIVER || finding->kind == WAIT_LARGE_SEND) {
        fputs(" by receiving late", out);
    }
    if (suspect->direct && suspect->indirect * 100 >= suspect->direct)
        fprintf(out, ", which passes %s more on to others", time_words(suspect->indirect).text);
}

static void put_reason(FILE *out, const struct defs *defs, const struct suspect *suspect)
{
    struct reason reason = suspect->reason;
    const char *late = suspect->ranks > 1 ? "the late one" : "it", *about = reason.exact ? "" : "about ";
    const char *others = suspect->waiting_ranks > 1 ? "they do" : "that rank does";
    if (reason.starts_late) {
        fprintf(out, "; %s starts later than %s", late, others);
        return;
    }
    if (reason.value != NONE && value_is_mpi_call(value_at(defs, reason.value))) {
        fprintf(out, "; %s spends that time in ", late);
        put_call(out, defs, reason.value, NO_SITE);
        fputs(", where no known wait explains it", out);
        return;
    }
    const char *in = reason.value == NONE ? "outside any traced call" : "in ",
               *name = reason.value == NONE ? "" : value_at(defs, reason.value)->name;
    double ratio = reason.own_time / MAX(reason.waiters_time, 1);
    if (ratio >= 1000)
        fprintf(out, "; %s spends that time %s%s, which %s not", late, in, name, others);
    else if (ratio >= 9.95)
        fprintf(out, "; %s spends %s%.0f times as long as %s %s%s", late, about, ratio, others, in, name);
    else
        fprintf(out, "; %s spends %s%.0f %% longer than %s %s%s", late, about, 100 * (ratio - 1), others, in,
                name);
}

static const char *options_for(struct analyser *analyser, struct stretch span, uint32_t one, uint32_t other)
{
    const struct defs *defs = analyser->context->defs;
    uint64_t a = process_at(defs, one)->rank, b = process_at(defs, other)->rank;
    struct sentence options;
    start_sentence(&options);
    fprintf(options.stream, "%s --ranks %" PRIu64, window_words(span.from, span.to).text, MIN(a, b));
    if (a != b)
        fprintf(options.stream, ",%" PRIu64, MAX(a, b));
    return end_sentence(&options, &analyser->arena);
}

/* A wait that lies before the window, and only causes others in it, is told whole. */
static void note_worst_wait(struct analyser *analyser, struct finding *finding, const struct charge *charge)
{
    const struct wait *wait = &charge->worst;
    const struct thread *cause = analyser->threads.items[wait->cause];
    const struct time_window *window = charge->worst_time
                                           ? &analyser->plan.window
                                           : &(struct time_window){INT64_MIN, INT64_MAX, .rebase = 0};
    finding->worst =
        (struct worst_instance){.from = window_clip(window, wait->enter),
                                .to = window_clip(window, wait->leave),
                                .wait_from = window_clip(window, wait->start),
                                .time = window_overlap(window, wait->start, wait->start + wait->length),
                                .waiter = charge->worst_waiter->process,
                                .cause = cause->process,
                                .caller = caller_of_wait(charge->worst_waiter, wait)};
    finding->worst.passed =
        (int64_t)((__int128_t)finding->worst.time * (wait->length - wait->direct) / wait->length);
    __int128_t earliest = wait->enter - (__int128_t)LONGEST_LEAD_UP * wait->length;
    struct stretch shown = {(int64_t)MIN(MAX(wait->met, earliest), wait->enter), wait->leave};
    finding->options = options_for(
        analyser, (struct stretch){window_clip(window, shown.from), window_clip(window, shown.to)},
        finding->worst.waiter, cause->process);
}

static struct finding finding_of_suspect(struct analyser *analyser, const struct suspect *suspect)
{
    const struct defs *defs = analyser->context->defs;
    const struct wait *wait = &suspect->with_worst->worst;
    struct finding finding = {.kind = wait->kind,
                              .cause = analyser->results.processes[suspect->largest->rank],
                              .call = wait->place.value,
                              .site = wait->place.site,
                              .cause_call = wait->cause_call,
                              .cause_site = wait->cause_site,
                              .function = suspect->reason.value,
                              .causing_ranks = suspect->ranks,
                              .waiting_ranks = suspect->waiting_ranks,
                              .count = suspect->count,
                              .time = suspect_time(suspect),
                              .direct = suspect->direct};
    note_worst_wait(analyser, &finding, suspect->with_worst);
    struct sentence text;
    start_sentence(&text);
    put_waiting(text.stream, defs, &finding, suspect);
    if (suspect->reason.found)
        put_reason(text.stream, defs, suspect);
    finding.text = end_sentence(&text, &analyser->arena);
    return finding;
}

/* It has no text yet. */
static struct finding sum_of_unexplained(const struct analyser *analyser, size_t call_index)
{
    struct finding finding = {.kind = WAIT_UNEXPLAINED,
                              .cause = NONE,
                              .call = analyser->threads.call_values[call_index],
                              .cause_call = NONE,
                              .function = NONE};
    for (size_t rank = 0; rank < analyser->results.rank_count; rank++) {
        const struct thread *thread = analyser->main_threads[rank];
        const struct unexplained_time *sum =
            call_index < thread->unexplained_capacity ? &thread->unexplained[call_index] : NULL;
        if (!sum || !sum->time)
            continue;
        finding.waiting_ranks++;
        finding.count += sum->count;
        finding.time += sum->time;
        int64_t from = clip(analyser, sum->longest.from);
        if (sum->longest.time <= finding.worst.time)
            continue;
        finding.site = sum->longest.site;
        finding.worst = (struct worst_instance){
            from,          clip(analyser, sum->longest.to), from, sum->longest.time, thread->process, NONE,
            .caller = NONE};
    }
    return finding;
}

static const char *why_unexplained(const struct analyser *analyser, struct mpi_call call)
{
    const char *absent = NULL;
    if (call.operation != OPERATION_OTHER && !call.nonblocking)
        absent = analyser->results.waits[wait_kind_of(call.operation)].absent;
    else if (1 << call.kind & RECEIVE_FINISHERS)
        absent = analyser->lost_messages;
    if (absent)
        return absent;
    if (1 << call.kind & POLLS)
        return "it goes to polls between other work, for data on its way, or for what the trace does not "
               "show";
    return call.kind == CALL_FILE
               ? "it goes to I/O, or to waits that the trace does not show"
               : "it goes to moving data, to the library, or to waits that the trace does not show";
}

static void tell_unexplained(struct analyser *analyser, struct finding *finding)
{
    const struct defs *defs = analyser->context->defs;
    struct mpi_call call = value_at(defs, finding->call)->call;
    struct sentence text;
    start_sentence(&text);
    fprintf(text.stream, "%s %s %s in ", waiter_words(defs, finding).text,
            finding->waiting_ranks > 1 ? "spend" : "spends", time_words(finding->time).text);
    put_call(text.stream, defs, finding->call, NO_SITE);
    fprintf(text.stream, " that no known wait explains: %s", why_unexplained(analyser, call));
    char *place = site_text(defs, finding->site);
    if (place)
        fprintf(text.stream, "; the longest is at %s", place);
    free(place);
    finding->text = end_sentence(&text, &analyser->arena);
    finding->options = options_for(analyser, (struct stretch){finding->worst.from, finding->worst.to},
                                   finding->worst.waiter, finding->worst.waiter);
}

static struct finding finding_of_slow_polls(struct analyser *analyser)
{
    const struct defs *defs = analyser->context->defs;
    struct finding finding = slow_polls_finding(&analyser->slow_polls, analyser->sorted_threads);
    struct worst_instance worst = finding.worst;
    finding.options =
        options_for(analyser, (struct stretch){worst.from, worst.to}, worst.waiter, worst.cause);
    struct sentence text;
    start_sentence(&text);
    fprintf(text.stream, "%s may wait up to %s in a loop of ", waiter_words(defs, &finding).text,
            time_words(finding.time).text);
    put_call(text.stream, defs, finding.call, finding.site);
    fprintf(text.stream,
            ", above all for %s; the trace does not tell whether the long pauses between the polls are work "
            "or sleep",
            rank_words(defs, worst.cause).text);
    finding.text = end_sentence(&text, &analyser->arena);
    return finding;
}

/* Of equal times, the one that is added first stays first. */
static void add_finding(struct analysis *results, struct finding finding)
{
    size_t at = results->finding_count;
    for (; at && results->findings[at - 1].time < finding.time; at--)
        if (at < MAX_FINDINGS)
            results->findings[at] = results->findings[at - 1];
    if (at < MAX_FINDINGS)
        results->findings[at] = finding;
    results->finding_count = MIN(results->finding_count + 1, MAX_FINDINGS);
}

/* The waits may be spread over so many calls that only their sum is large. The largest suspect is then told.
 */
static void add_findings_of_waits(struct analyser *analyser, const struct suspects *suspects)
{
    struct analysis *results = &analyser->results;
    __int128_t all = 0;
    for (size_t rank = 0; rank < results->rank_count; rank++)
        all += results->caused_directly[rank] + results->caused_indirectly[rank];
    for (size_t i = 0; i < suspects->count; i++) {
        const struct suspect *suspect = &suspects->items[i];
        if (suspect->largest && (i ? suspect_time(suspect) : all) * LEAST_SHARE >= analyser->ranks_time)
            add_finding(results, finding_of_suspect(analyser, suspect));
    }
}

void make_findings(struct analyser *analyser, const struct suspects *suspects)
{
    add_findings_of_waits(analyser, suspects);
    if (is_large_share(analyser, analyser->slow_polls.time))
        add_finding(&analyser->results, finding_of_slow_polls(analyser));
    for (size_t i = 0; analyser->results.calls_mpi && i < analyser->threads.call_value_count; i++) {
        struct finding finding = sum_of_unexplained(analyser, i);
        enum call_kind kind = value_at(analyser->context->defs, finding.call)->call.kind;
        if (!is_large_share(analyser, finding.time) || kind == CALL_INIT || kind == CALL_FINALIZE)
            continue;
        tell_unexplained(analyser, &finding);
        add_finding(&analyser->results, finding);
    }
}
