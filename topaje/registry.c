#include "topaje/registry.h"

/* A new format or writer needs one line here. */
/* clang-format off */
#define FORMATS(X) \
    X(tau_format) \
    X(otf2_format) \
    X(otf_format) \
    X(paraver_format) \
    X(rastro_format) \
    X(chrome_format) \
    X(paje_format)

#define WRITERS(X) \
    X(paje_writer) \
    X(csv_writer) \
    X(dump_writer) \
    X(tables_writer) \
    X(perfetto_writer) \
    X(otf2_writer) \
    X(folded_writer) \
    X(summary_writer) \
    X(json_writer) \
    X(html_writer)
/* clang-format on */

#define DECLARE_FORMAT(name) extern const struct format name;
#define DECLARE_WRITER(name) extern const struct writer name;
#define ADDRESS(name) &(name),

FORMATS(DECLARE_FORMAT)
WRITERS(DECLARE_WRITER)

static const struct format *const formats[] = {FORMATS(ADDRESS)};
static const struct writer *const writers[] = {WRITERS(ADDRESS)};

const struct registry topaje_registry = {formats, COUNT_OF(formats), writers, COUNT_OF(writers)};
