/* Paraver's cutter and filter file, turned into the settings of the common selection. */
#include "paraver2paje/paraver.h"

#ifndef HAVE_LIBXML2

void paraver_read_config(struct paraver_options *options, struct settings *settings, struct files *files)
{
    (void)settings;
    diagnostics_refuse(files->diagnostics, "%s: this paraver2paje was built without libxml2",
                       options->config);
}

#else

#include <libxml/parser.h>
#include <string.h>

#include "common/io/input.h"

enum {
    MAX_CONFIG_BYTES = 1 << 22
};

static const struct flaw_kind flaw_not_applied = {
    .what = "elements of the configuration that are not applied", .advice = "the rest of it is"};

struct config {
    struct paraver_options *options;
    struct settings *settings;
    struct diagnostics *diagnostics;
    long skipped_lines;
};

static bool is(const xmlNode *node, const char *name)
{
    return !strcmp((const char *)node->name, name);
}

static void refuse(struct config *config, const xmlNode *node, const char *expected)
{
    diagnostics_refuse(config->diagnostics, "%s: line %ld: <%s>: expected %s", config->options->config,
                       xmlGetLineNo(node) + config->skipped_lines, node->name, expected);
}

static void pass_over(struct config *config, const xmlNode *node)
{
    char *name = mem_printf("<%.100s>", node->name);
    diagnostics_named_flaw(config->diagnostics, &flaw_not_applied, name, 1);
    free(name);
}

/* The element's own text, trimmed, for the caller to free. Entities are never expanded. */
static char *text_of(struct config *config, const xmlNode *node)
{
    char *whole = mem_printf("%s", "");
    for (const xmlNode *child = node->children; child; child = child->next) {
        if (child->type == XML_ENTITY_REF_NODE)
            refuse(config, node, "plain text, not an entity");
        if ((child->type != XML_TEXT_NODE && child->type != XML_CDATA_SECTION_NODE) || !child->content)
            continue;
        const char *part = (const char *)child->content;
        int length = (int)name_trim(&part);
        if (!length)
            continue;
        char *longer = mem_printf("%s%.*s", whole, length, part);
        free(whole);
        whole = longer;
    }
    return whole;
}

static void parse_element(struct config *config, const xmlNode *node, const char *format,
                          option_parser *parse, void *field)
{
    char *text = text_of(config, node), *value = mem_printf("%s%s", text, format);
    if (parse(value, field))
        refuse(config, node, parse == parse_ranges ? "numbers and ranges, such as 1-4,9" : "a number");
    free(value);
    free(text);
}

static int64_t number_of(struct config *config, const xmlNode *node)
{
    int64_t number = 0;
    parse_element(config, node, "ns", parse_duration, &number);
    return number;
}

static void take_tasks(struct config *config, const xmlNode *node)
{
    struct ranges tasks = {0};
    char *text = text_of(config, node);
    if (*text && !config->settings->ranks.count)
        parse_element(config, node, "", parse_ranges, &tasks);
    for (size_t i = 0; i < tasks.count; i++) {
        if (!tasks.items[i].first)
            refuse(config, node, "tasks, which count from 1");
        ranges_add(&config->settings->ranks, tasks.items[i].first - 1, tasks.items[i].last - 1);
    }
    ranges_free(&tasks);
    free(text);
}

static void take_cutter(struct config *config, xmlNode *cutter)
{
    struct settings *settings = config->settings;
    struct moment times[2] = {0}, shares[2] = {0};
    bool by_time = false, chosen = false, original_time = false;
    for (xmlNode *node = xmlFirstElementChild(cutter); node; node = xmlNextElementSibling(node)) {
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

static void take_states(struct config *config, xmlNode *states)
{
    char *text = text_of(config, states), *rest = NULL;
    for (const char *name = strtok_r(text, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        int length = (int)name_trim(&name);
        char *label = mem_printf("%.*s", length, name);
        if (length && strcmp(label, "All") != 0)
            paths_add(&config->options->states, label);
        free(label);
    }
    free(text);
    for (xmlNode *node = xmlFirstElementChild(states); node; node = xmlNextElementSibling(node)) {
        if (is(node, "min_state_time"))
            config->options->min_state_ticks = number_of(config, node);
        else
            pass_over(config, node);
    }
}

static void take_type(struct config *config, xmlNode *type)
{
    struct paraver_options *options = config->options;
    GROW_TO(options->rules, options->rule_capacity, options->rule_count);
    struct type_rule *rule = &options->rules[options->rule_count++];
    parse_element(config, type, "", parse_ranges, &rule->types);
    if (type->properties)
        diagnostics_named_flaw(config->diagnostics, &flaw_not_applied, "attributes of <type>", 1);
    for (xmlNode *node = xmlFirstElementChild(type); node; node = xmlNextElementSibling(node)) {
        if (is(node, "value"))
            parse_element(config, node, "", parse_ranges, &rule->values);
        else
            pass_over(config, node);
    }
}

static void take_types(struct config *config, xmlNode *types)
{
    xmlChar *use = xmlGetProp(types, (const xmlChar *)"use");
    config->options->discard_types = use && !strcmp((const char *)use, "discard");
    if (use && !config->options->discard_types && strcmp((const char *)use, "keep") != 0)
        refuse(config, types, "use=\"keep\" or use=\"discard\"");
    xmlFree(use);
    for (xmlNode *node = xmlFirstElementChild(types); node; node = xmlNextElementSibling(node)) {
        if (is(node, "type"))
            take_type(config, node);
        else
            pass_over(config, node);
    }
}

static void take_filter(struct config *config, xmlNode *filter)
{
    for (xmlNode *node = xmlFirstElementChild(filter); node; node = xmlNextElementSibling(node)) {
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

static void take_root(struct config *config, xmlNode *root)
{
    if (!is(root, "config"))
        refuse(config, root, "<config> around the whole file");
    for (xmlNode *node = xmlFirstElementChild(root); node; node = xmlNextElementSibling(node)) {
        if (is(node, "cutter"))
            take_cutter(config, node);
        else if (is(node, "filter"))
            take_filter(config, node);
        else
            pass_over(config, node);
    }
}

/* XML allows nothing before its declaration, but editors leave blank lines there. */
static xmlDoc *parse_document(struct config *config, struct input *input, size_t size)
{
    const char *text = (const char *)input->at, *end = text + size;
    text += size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
    for (; text < end && *text && strchr(" \t\r\n", *text); text++)
        config->skipped_lines += *text == '\n';
    xmlDoc *document = xmlReadMemory(text, (int)(end - text), NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    const xmlError *error = document ? NULL : xmlGetLastError();
    if (error && error->message)
        diagnostics_refuse(config->diagnostics, "%s: line %ld: %.*s", input->name,
                           error->line + config->skipped_lines, (int)strcspn(error->message, "\n"),
                           error->message);
    return document;
}

void paraver_read_config(struct paraver_options *options, struct settings *settings, struct files *files)
{
    struct config config = {options, settings, files->diagnostics, 0};
    struct input *input = input_open(files, options->config, 2);
    size_t size = input ? input_fill(input, MAX_CONFIG_BYTES) : 0;
    xmlDoc *document =
        size && size < MAX_CONFIG_BYTES && !input->failed ? parse_document(&config, input, size) : NULL;
    if (document && xmlDocGetRootElement(document))
        take_root(&config, xmlDocGetRootElement(document));
    else
        diagnostics_refuse(files->diagnostics, "%s: not an XML configuration of less than 4 MiB",
                           options->config);

    xmlFreeDoc(document);
    input_close(input);
}

#endif
