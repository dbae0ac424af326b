/* options.c: the options of this run, with their defaults. options/ parses them. */
#include "cjvm/runtime/options.h"

Options options = {
    .stack_size = MB,
    .metaspace_size = 32 * MB,
    .new_ratio = 2,
    .survivor_ratio = 8,
    .max_tenuring_threshold = 15,
    .max_ram_percentage = 25,
    .min_ram_percentage = 50,
    .gc_overhead_limit = true,
    .finalization = true,
    .verify = true,
    .late_agents = true,
    .helpful_messages = true,
    .use_stand_ins = true,
    .use_class_cache = true,
    .max_trace_depth = 1024,
    .perf_data = true,
    .warnings = true,
    .stack_traces = true,
    .auto_box_cache_max = 128,
};

const char *options_property(const Options *given, const char *key)
{
    for (size_t i = given->property_count; i-- > 0;)
        if (strcmp(given->properties[i].key, key) == 0)
            return given->properties[i].value;
    return NULL;
}

bool options_have_properties(const Options *given, const char *prefix)
{
    for (size_t i = 0; i < given->property_count; i++)
        if (text_starts_with(given->properties[i].key, prefix))
            return true;
    return false;
}

char *options_join_arguments(const Options *given)
{
    Buffer text = {0};
    for (size_t i = 0; i < given->vm_argument_count; i++)
        buffer_printf(&text, "%s%s", i ? " " : "", given->vm_arguments[i]);
    return text.data ? text.data : checked_format("%s", "");
}
