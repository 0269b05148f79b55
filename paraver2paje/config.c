/* Paraver's cutter and filter file, turned into the settings of the common selection. */
#include "paraver2paje/paraver.h"

#include <string.h>

#include "paraver2paje/xml.h"

static const struct flaw_kind flaw_not_applied = {
    .what = "elements of the configuration that are not applied", .advice = "the rest of it is"};

struct config {
    struct paraver_options *options;
    struct settings *settings;
    struct diagnostics *diagnostics;
};

static bool is(const struct element *node, const char *name)
{
    return !strcmp(node->name, name);
}

static void refuse(struct config *config, const struct element *node, const char *expected)
{
    diagnostics_refuse(config->diagnostics, "%s: line %ld: <%s>: expected %s", config->options->config,
                       node->line, node->name, expected);
}

static void pass_over(struct config *config, const struct element *node)
{
    char *name = mem_printf("<%.100s>", node->name);
    diagnostics_named_flaw(config->diagnostics, &flaw_not_applied, name, 1);
    free(name);
}

static void parse_element(struct config *config, const struct element *node, const char *unit,
                          option_parser *parse, void *field)
{
    char *value = mem_printf("%s%s", node->text, unit);
    if (parse(value, field))
        refuse(config, node, parse == parse_ranges ? "numbers and ranges, such as 1-4,9" : "a number");
    free(value);
}

static int64_t number_of(struct config *config, const struct element *node)
{
    int64_t number = 0;
    parse_element(config, node, "ns", parse_duration, &number);
    return number;
}

static void take_tasks(struct config *config, const struct element *node)
{
    struct ranges tasks = {0};
    if (*node->text && !config->settings->ranks.count)
        parse_element(config, node, "", parse_ranges, &tasks);
    for (size_t i = 0; i < tasks.count; i++) {
        if (!tasks.items[i].first)
            refuse(config, node, "tasks, which count from 1");
        ranges_add(&config->settings->ranks, tasks.items[i].first - 1, tasks.items[i].last - 1);
    }
    ranges_free(&tasks);
}

static void take_cutter(struct config *config, const struct element *cutter)
{
    struct settings *settings = config->settings;
    struct moment times[2] = {0}, shares[2] = {0};
    bool by_time = false, chosen = false, original_time = true;
    for (const struct element *node = cutter->children; node; node = node->next) {
        chosen |= is(node, "by_time");
        if (is(node, "tasks"))
            take_tasks(config, node);
        else if (is(node, "by_time"))
            by_time = number_of(config, node);
        else if (is(node, "original_time"))
            original_time = number_of(config, node);
        else if (is(node, "minimum_time") || is(node, "maximum_time"))
            times[is(node, "maximum_time")] = (struct moment){MOMENT_TICKS, number_of(config, node), 0};
        else if (is(node, "minimum_time_percentage") || is(node, "maximum_time_percentage"))
            parse_element(config, node, "%", parse_moment, &shares[is(node, "maximum_time_percentage")]);
        else if (is(node, "remove_first_states"))
            config->options->state_flags |= number_of(config, node) ? FLAG_UNCUT_START : 0;
        else if (is(node, "remove_last_states"))
            config->options->state_flags |= number_of(config, node) ? FLAG_UNCUT_END : 0;
        else if (is(node, "break_states")                                ? !number_of(config, node)
                 : is(node, "keep_events") || is(node, "max_trace_size") ? number_of(config, node) != 0
                                                                         : true)
            pass_over(config, node);
    }
    by_time |= !chosen && !shares[0].unit && !shares[1].unit;
    if (!settings->from.unit && !settings->to.unit) {
        settings->from = by_time ? times[0] : shares[0];
        settings->to = by_time ? times[1] : shares[1];
    }
    settings->rebase |= !original_time;
}

static void take_states(struct config *config, const struct element *states)
{
    struct paths *kept = &config->options->states;
    char *text = mem_printf("%s", *states->text ? states->text : "Running"), *rest = NULL;
    bool all = false;
    for (const char *name = strtok_r(text, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        int length = (int)name_trim(&name);
        char *label = mem_printf("%.*s", length, name);
        all |= !strcmp(label, "All");
        if (length)
            paths_add(kept, label);
        free(label);
    }
    if (all) {
        paths_free(kept);
        *kept = (struct paths){0};
    }
    free(text);
    for (const struct element *node = states->children; node; node = node->next) {
        if (is(node, "min_state_time"))
            config->options->min_state_ticks = number_of(config, node);
        else
            pass_over(config, node);
    }
}

static void take_type(struct config *config, const struct element *type)
{
    struct paraver_options *options = config->options;
    GROW_TO(options->rules, options->rule_capacity, options->rule_count);
    struct type_rule *rule = &options->rules[options->rule_count++];
    parse_element(config, type, "", parse_ranges, &rule->types);
    if (type->attributes)
        diagnostics_named_flaw(config->diagnostics, &flaw_not_applied, "attributes of <type>", 1);
    for (const struct element *node = type->children; node; node = node->next) {
        if (is(node, "value"))
            parse_element(config, node, "", parse_ranges, &rule->values);
        else
            pass_over(config, node);
    }
}

static void take_types(struct config *config, const struct element *types)
{
    for (const struct element *use = types->attributes; use; use = use->next) {
        if (!is(use, "use"))
            continue;
        config->options->discard_types = !strcmp(use->text, "discard");
        if (!config->options->discard_types && strcmp(use->text, "keep") != 0)
            refuse(config, types, "use=\"keep\" or use=\"discard\"");
    }
    for (const struct element *node = types->children; node; node = node->next) {
        if (is(node, "type"))
            take_type(config, node);
        else
            pass_over(config, node);
    }
}

static void take_filter(struct config *config, const struct element *filter)
{
    for (const struct element *node = filter->children; node; node = node->next) {
        if (is(node, "discard_states"))
            config->options->no_states = number_of(config, node);
        else if (is(node, "discard_events"))
            config->options->no_types = number_of(config, node);
        else if (is(node, "discard_communications"))
            config->settings->no_links |= number_of(config, node) != 0;
        else if (is(node, "comms"))
            config->options->min_message_bytes = (uint64_t)number_of(config, node);
        else if (is(node, "states"))
            take_states(config, node);
        else if (is(node, "types"))
            take_types(config, node);
        else
            pass_over(config, node);
    }
}

static void take_root(struct config *config, const struct element *root)
{
    if (!is(root, "config"))
        refuse(config, root, "<config> around the whole file");
    for (const struct element *node = root->children; node; node = node->next) {
        if (is(node, "cutter"))
            take_cutter(config, node);
        else if (is(node, "filter"))
            take_filter(config, node);
        else
            pass_over(config, node);
    }
}

/* Reports name the selection, and a comparison warns if the baseline's was another. */
static void add_to_selection(struct settings *settings, const char *path)
{
    char *given = settings->selection;
    settings->selection =
        mem_printf("%s%s--config=%s", given ? given : "", given ? " " : "", path_base(path));
    free(given);
}

void paraver_read_config(struct paraver_options *options, struct settings *settings, struct files *files)
{
    struct arena arena = {0};
    const struct element *root = xml_read(files, options->config, &arena);
    if (root)
        take_root(&(struct config){options, settings, files->diagnostics}, root);
    add_to_selection(settings, options->config);
    arena_free(&arena);
}
