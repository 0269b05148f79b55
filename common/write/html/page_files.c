/* The files that make up the page, which the build turns into lists of bytes. */
#include <string.h>

#include "common/write/html/page.h"

static const unsigned char markup[] = {
#include "page.html.inc"
};
static const unsigned char style[] = {
#include "style.inc"
};
static const unsigned char script[] = {
#include "script.inc"
};

static size_t head_size(void)
{
    return (size_t)((const unsigned char *)memmem(markup, sizeof markup, "</head>", 7) - markup);
}

void page_begin(struct output *output)
{
    output_bytes(output, markup, head_size());
    output_text(output, "<style>\n");
    output_bytes(output, style, sizeof style);
    output_text(output, "</style>\n<script id=\"data\" type=\"application/json\">\n");
}

void page_end(struct output *output)
{
    output_text(output, "</script>\n<script type=\"module\">\n");
    output_bytes(output, script, sizeof script);
    output_text(output, "</script>\n");
    output_bytes(output, markup + head_size(), sizeof markup - head_size());
}
