#include "paraver2paje/xml.h"

#ifndef HAS_LIBXML2

const struct element *xml_read(struct files *files, const char *path, struct arena *arena)
{
    (void)arena;
    diagnostics_refuse(files->diagnostics, "%s: this paraver2paje was built without libxml2", path);
    return NULL;
}

#else

#include <libxml/parser.h>
#include <string.h>

#include "common/io/input.h"
#include "common/model/names.h"

enum {
    MAX_XML_BYTES = 1 << 22 /* A configuration of this size or more is refused. */
};

struct parser {
    const char *path;
    struct diagnostics *diagnostics;
    struct arena *arena;
    long skipped_lines;
};

static struct element *new_element(struct parser *parser, const xmlChar *name, const xmlNode *children,
                                   long line)
{
    size_t size = 1, length = 0;
    for (const xmlNode *child = children; child; child = child->next)
        if (child->type == XML_ENTITY_REF_NODE)
            diagnostics_refuse(parser->diagnostics, "%s: line %ld: <%s>: expected plain text, not an entity",
                               parser->path, line, name);
        else if (child->content)
            size += strlen((const char *)child->content);
    char *text = arena_zeroed(parser->arena, size);
    for (const xmlNode *child = children; child; child = child->next) {
        const char *part = (const char *)child->content;
        if (part && (child->type == XML_TEXT_NODE || child->type == XML_CDATA_SECTION_NODE)) {
            size_t more = name_trim(&part);
            memcpy(text + length, part, more);
            length += more;
        }
    }
    struct element *element = arena_zeroed(parser->arena, sizeof *element);
    *element = (struct element){arena_text(parser->arena, (const char *)name, strlen((const char *)name)),
                                text, .line = line};
    return element;
}

/* The elements among a node and those after it. NOLINTNEXTLINE(misc-no-recursion): libxml2 limits the depth.
 */
static const struct element *copy_elements(struct parser *parser, const xmlNode *node)
{
    const struct element *first = NULL;
    for (const struct element **place = &first; node; node = node->next) {
        if (node->type != XML_ELEMENT_NODE)
            continue;
        struct element *element =
            new_element(parser, node->name, node->children, node->line + parser->skipped_lines);
        for (const xmlAttr *from = node->properties; from; from = from->next) {
            struct element *attribute = new_element(parser, from->name, from->children, element->line);
            attribute->next = element->attributes;
            element->attributes = attribute;
        }
        element->children = copy_elements(parser, node->children);
        *place = element;
        place = &element->next;
    }
    return first;
}

/* XML allows nothing before its declaration, but editors leave blank lines there. */
static const struct element *parse(struct parser *parser, const char *text, size_t size)
{
    const char *end = text + size;
    text += size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
    for (; text < end && *text && strchr(" \t\r\n", *text); text++)
        parser->skipped_lines += *text == '\n';
    xmlDoc *document = xmlReadMemory(text, (int)(end - text), NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    const xmlError *error = document ? NULL : xmlGetLastError();
    if (error && error->message)
        diagnostics_refuse(parser->diagnostics, "%s: line %ld: %.*s", parser->path,
                           error->line + parser->skipped_lines, (int)strcspn(error->message, "\n"),
                           error->message);
    const struct element *root = document ? copy_elements(parser, document->children) : NULL;
    xmlFreeDoc(document);
    return root;
}

const struct element *xml_read(struct files *files, const char *path, struct arena *arena)
{
    struct parser parser = {path, files->diagnostics, .arena = arena};
    struct input *input = input_open(files, path, 2);
    size_t size = input ? input_fill(input, MAX_XML_BYTES) : 0;
    const struct element *root =
        size && size < MAX_XML_BYTES && !input->failed ? parse(&parser, (const char *)input->at, size) : NULL;
    if (!root)
        diagnostics_refuse(files->diagnostics, "%s: not an XML configuration of less than 4 MiB", path);
    input_close(input);
    return files->diagnostics->refusal ? NULL : root;
}

#endif
