/* The files that make up the page, which the build turns into lists of bytes. */
#include <string.h>

#include "common/write/html/page.h"

static const unsigned char page_html[] = {
#include "page.html.inc"
};
static const unsigned char page_css[] = {
#include "page.css.inc"
};
static const unsigned char data_js[] = {
#include "data.js.inc"
};
static const unsigned char format_js[] = {
#include "format.js.inc"
};
static const unsigned char paint_js[] = {
#include "paint.js.inc"
};
static const unsigned char chart_js[] = {
#include "chart.js.inc"
};
static const unsigned char histograms_js[] = {
#include "histograms.js.inc"
};
static const unsigned char matrix_js[] = {
#include "matrix.js.inc"
};
static const unsigned char page_js[] = {
#include "page.js.inc"
};

static size_t head_size(void)
{
    return (size_t)((const unsigned char *)memmem(page_html, sizeof page_html, "</head>", 7) - page_html);
}

void page_begin(struct output *output)
{
    output_bytes(output, page_html, head_size());
    output_text(output, "<style>\n");
    output_bytes(output, page_css, sizeof page_css);
    output_text(output, "</style>\n<script id=\"data\" type=\"application/json\">\n{");
}

void page_end(struct output *output)
{
    output_text(output, "}\n</script>\n<script>\n");
    output_bytes(output, data_js, sizeof data_js);
    output_bytes(output, format_js, sizeof format_js);
    output_bytes(output, paint_js, sizeof paint_js);
    output_bytes(output, chart_js, sizeof chart_js);
    output_bytes(output, histograms_js, sizeof histograms_js);
    output_bytes(output, matrix_js, sizeof matrix_js);
    output_bytes(output, page_js, sizeof page_js);
    output_text(output, "</script>\n");
    output_bytes(output, page_html + head_size(), sizeof page_html - head_size());
}
