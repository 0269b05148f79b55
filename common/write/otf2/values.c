#include "common/write/otf2/values.h"

#include "common/write/digits.h"

enum {
    MOST_ATTRIBUTES = 1024 /* The library's limit for one record. */
};

/* The first word of a key in `refs`. */
enum {
    REF_OF_ATTRIBUTE,
    REF_OF_LINE,
    REF_OF_PARAMETER,
    REF_OF_CLASS,
    REF_OF_METRIC,
};

/* The keys of the attributes that tell a call's site. They are beyond those of the definitions. */
enum {
    KEY_OF_LINE = 2 * LIMIT_NAMES,
    KEY_OF_CALLER
};

/* A counter on one location. Classes and instances share their references, and are defined in that order. */
struct metric_use {
    uint32_t type, track;
    OTF2_MetricRef class, ref; /* They differ for an instance. */
    bool defines_class;
};

static const OTF2_Type number_types[] = {
    [NUMBER_WHOLE] = OTF2_TYPE_UINT64, [NUMBER_INTEGER] = OTF2_TYPE_INT64, [NUMBER_REAL] = OTF2_TYPE_DOUBLE};

/* Returns whether the key is new. It then gets the next of the references that `count` counts. */
static bool find_ref(struct out_values *values, struct key key, uint32_t *count, uint32_t *ref)
{
    struct map_slot *slot = map_slot(&values->refs, key);
    bool is_new = slot->value == MAP_ABSENT;
    if (is_new)
        map_fill(&values->refs, slot, key, (*count)++);
    *ref = (uint32_t)slot->value;
    return is_new;
}

static void add_out_attribute(struct out_values *values, uint32_t key, const char *name, OTF2_Type type,
                              OTF2_AttributeValue value)
{
    OTF2_AttributeRef ref;
    if (find_ref(values, (struct key){REF_OF_ATTRIBUTE, key, type}, &values->attribute_count, &ref)) {
        OTF2_StringRef name_ref = otf2_out_string(values->out, name);
        OTF2_GlobalDefWriter_WriteAttribute(values->out->definitions, ref, name_ref,
                                            otf2_out_string(values->out, ""), type);
    }
    if (OTF2_AttributeList_GetNumberOfElements(values->list) == MOST_ATTRIBUTES ||
        OTF2_AttributeList_TestAttributeByID(values->list, ref))
        values->lost_attributes++;
    else
        OTF2_AttributeList_AddAttribute(values->list, ref, type, value);
}

static void add_text_attribute(struct out_values *values, uint32_t key, const char *name, const char *text)
{
    add_out_attribute(values, key, name, OTF2_TYPE_STRING,
                      (OTF2_AttributeValue){.stringRef = otf2_out_string(values->out, text)});
}

static void add_site_attributes(struct out_values *values, uint32_t id)
{
    const struct site *site = site_at(values->defs, id);
    if (site->function)
        add_text_attribute(values, KEY_OF_CALLER, "CALLING_FUNCTION", site->function);
    if (!site->file)
        return;
    OTF2_SourceCodeLocationRef ref;
    if (find_ref(values, (struct key){REF_OF_LINE, id, 0}, &values->line_count, &ref))
        OTF2_GlobalDefWriter_WriteSourceCodeLocation(values->out->definitions, ref,
                                                     otf2_out_string(values->out, site->file), site->line);
    add_out_attribute(values, KEY_OF_LINE, "SOURCE_CODE_LOCATION", OTF2_TYPE_SOURCE_CODE_LOCATION,
                      (OTF2_AttributeValue){.sourceCodeLocationRef = ref});
}

OTF2_AttributeList *out_values_attributes(struct out_values *values, uint32_t attributes, uint32_t site,
                                          enum attribute_side side)
{
    if (!values->list && !(values->list = OTF2_AttributeList_New()))
        mem_exhausted();
    attribute_store_get(values->defs->attributes, attributes, &values->stored);
    for (struct attribute one; attribute_list_next(&values->stored, &one);) {
        if (one.key >= LIMIT_NAMES || side == (one.at_end ? SIDE_SEND : SIDE_RECEIVE))
            continue;
        const char *name = attribute_key_at(values->defs, one.key)->name;
        if (one.text)
            add_text_attribute(values, one.key, name, one.text);
        else
            add_out_attribute(values, one.key, name, number_types[one.number.form],
                              (OTF2_AttributeValue){.uint64 = one.number.whole});
    }
    if (site != NO_SITE)
        add_site_attributes(values, site);
    return values->list;
}

/* A whole number that is small enough fits either of the integer types. */
void out_values_note_sample(struct out_values *values, uint32_t type, struct number number)
{
    GROW_TO(values->forms, values->form_capacity, type);
    if (number.form == NUMBER_REAL || number.whole > INT64_MAX)
        values->forms[type] |= (uint8_t)(1 << number.form);
}

static enum number_form form_of_metric(const struct out_values *values, uint32_t type)
{
    unsigned forms = values->forms[type];
    return forms <= 1 << NUMBER_WHOLE     ? NUMBER_WHOLE
           : forms == 1 << NUMBER_INTEGER ? NUMBER_INTEGER
                                          : NUMBER_REAL;
}

static OTF2_MetricRef add_metric_use(struct out_values *values, const struct point *point,
                                     const struct out_location *location)
{
    struct metric_use use = {.type = point->type, .track = point->track};
    use.defines_class = find_ref(values, (struct key){REF_OF_CLASS, point->type, location->type},
                                 &values->metric_count, &use.class);
    use.ref = location->type == OTF2_LOCATION_TYPE_METRIC ? values->metric_count++ : use.class;
    GROW_TO(values->uses, values->use_capacity, values->use_count);
    values->uses[values->use_count++] = use;
    return use.ref;
}

static struct number number_of_point(const struct point *point)
{
    return (struct number){.whole = point->amount, .form = (enum number_form)point->form};
}

void out_values_write_sample(struct out_values *values, OTF2_EvtWriter *writer,
                             OTF2_AttributeList *attributes, const struct point *point,
                             const struct out_location *location)
{
    struct key key = {REF_OF_METRIC, point->type, point->track};
    uint64_t ref = map_get(&values->refs, key);
    if (UNLIKELY(ref == MAP_ABSENT))
        map_set(&values->refs, key, ref = add_metric_use(values, point, location));
    enum number_form form = form_of_metric(values, point->type);
    OTF2_MetricValue value = {.unsigned_int = point->amount};
    if (form == NUMBER_REAL)
        value.floating_point = number_as_real(number_of_point(point));
    OTF2_EvtWriter_Metric(writer, attributes, (OTF2_TimeStamp)point->time, (OTF2_MetricRef)ref, 1,
                          &number_types[form], &value);
}

static OTF2_ParameterRef parameter_of(struct out_values *values, uint32_t type, OTF2_ParameterType kind)
{
    OTF2_ParameterRef ref;
    if (find_ref(values, (struct key){REF_OF_PARAMETER, type, kind}, &values->parameter_count, &ref))
        OTF2_GlobalDefWriter_WriteParameter(values->out->definitions, ref,
                                            otf2_out_string(values->out, type_at(values->defs, type)->name),
                                            kind);
    return ref;
}

void out_values_write_instant(struct out_values *values, OTF2_EvtWriter *writer,
                              OTF2_AttributeList *attributes, const struct point *point)
{
    OTF2_TimeStamp time = (OTF2_TimeStamp)point->time;
    struct number number = number_of_point(point);
    if (point->value != NONE || number.form == NUMBER_REAL) {
        char digits[64];
        *put_number(digits, number) = 0;
        const char *text = point->value == NONE ? digits : value_at(values->defs, point->value)->name;
        OTF2_ParameterRef ref = parameter_of(values, point->type, OTF2_PARAMETER_TYPE_STRING);
        OTF2_EvtWriter_ParameterString(writer, attributes, time, ref, otf2_out_string(values->out, text));
    } else if (number.form == NUMBER_INTEGER) {
        OTF2_EvtWriter_ParameterInt(writer, attributes, time,
                                    parameter_of(values, point->type, OTF2_PARAMETER_TYPE_INT64),
                                    number.integer);
    } else {
        OTF2_EvtWriter_ParameterUnsignedInt(writer, attributes, time,
                                            parameter_of(values, point->type, OTF2_PARAMETER_TYPE_UINT64),
                                            number.whole);
    }
}

static void define_metric_class(struct out_values *values, const struct metric_use *use,
                                OTF2_MetricMemberRef member, OTF2_LocationType recorder)
{
    static const OTF2_MetricMode modes[] = {[SAMPLE_HOLDS] = OTF2_METRIC_ABSOLUTE_POINT,
                                            [SAMPLE_AMOUNT_SINCE] = OTF2_METRIC_ACCUMULATED_LAST,
                                            [SAMPLE_AMOUNT_UNTIL] = OTF2_METRIC_ACCUMULATED_NEXT};
    const struct type *type = type_at(values->defs, use->type);
    OTF2_StringRef name = otf2_out_string(values->out, type->name),
                   no_text = otf2_out_string(values->out, "");
    OTF2_GlobalDefWriter_WriteMetricMember(
        values->out->definitions, member, name, no_text, OTF2_METRIC_TYPE_OTHER, modes[type->samples],
        number_types[form_of_metric(values, use->type)], OTF2_BASE_DECIMAL, 0, no_text);
    OTF2_RecorderKind kind = recorder == OTF2_LOCATION_TYPE_METRIC       ? OTF2_RECORDER_KIND_ABSTRACT
                             : recorder == OTF2_LOCATION_TYPE_CPU_THREAD ? OTF2_RECORDER_KIND_CPU
                                                                         : OTF2_RECORDER_KIND_GPU;
    OTF2_GlobalDefWriter_WriteMetricClass(values->out->definitions, use->class, 1, &member,
                                          OTF2_METRIC_ASYNCHRONOUS, kind);
}

void out_values_define_metrics(struct out_values *values, const struct locations *locations)
{
    OTF2_MetricMemberRef members = 0;
    for (size_t i = 0; i < values->use_count; i++) {
        const struct metric_use *use = &values->uses[i];
        uint32_t recorder = locations->of_track[use->track];
        const struct out_location *location = &locations->items[recorder];
        if (use->defines_class)
            define_metric_class(values, use, members++, location->type);
        if (use->ref == use->class)
            OTF2_GlobalDefWriter_WriteMetricClassRecorder(values->out->definitions, use->class, recorder);
        else
            OTF2_GlobalDefWriter_WriteMetricInstance(values->out->definitions, use->ref, use->class, recorder,
                                                     location->scope, location->scope_ref);
    }
}

void out_values_free(struct out_values *values)
{
    if (values->list)
        OTF2_AttributeList_Delete(values->list);
    attribute_list_free(&values->stored);
    map_free(&values->refs);
    free(values->forms);
    free(values->uses);
}
