/* flags.c: the table of options as a running VM's flags, for -XX:+PrintFlagsFinal, the management
 * beans and the JDK's tools. Each spelling that starts with -XX: and stores a value is a flag. */
#include "option_table.h"

#include <unistd.h>

static uint8_t origins[sizeof(Options)];
static bool has_heap;

/* ---- Reading ---- */

static char *join_lines(const TextList *list)
{
    AUTO_BUFFER text = {0};
    for (size_t i = 0; i < list->count; i++)
        buffer_printf(&text, "%s%s", i ? "\n" : "", list->items[i]);
    return checked_format("%s", text.size ? text.data : "");
}

static Flag switch_flag(bool on)
{
    return (Flag){.type = 'Z', .value = INT_VALUE(on), .text = checked_format(on ? "true" : "false")};
}

static Flag number_flag(size_t number)
{
    return (Flag){.type = 'J', .value = LONG_VALUE((int64_t)number), .text = checked_format("%zd", number)};
}

static Flag percent_flag(double percent)
{
    /* printf's %f would follow the locale, which the class library has set to the user's. */
    long millionths = (long)(percent * 1e6 + 0.5);
    return (Flag){.type = 'D',
                  .value = DOUBLE_VALUE(percent),
                  .text = checked_format("%ld.%06ld", millionths / 1000000, millionths % 1000000)};
}

/* The type and the value. There is no type if the row stores nothing. */
static Flag read_value(const OptionRow *row, const char *spelling)
{
    const void *field = (const char *)&options + option_field(row);
    const char *const *text = field;
    switch (row->action) {
    case OPTION_SWITCH:
        assert(row->number == (spelling[ADVANCED_LENGTH] == '+')); /* No flag is stored inverted. */
        return switch_flag(*(const bool *)field);
    case OPTION_SIZE:
        return number_flag(row->in_effect && has_heap ? row->in_effect() : *(const size_t *)field);
    case OPTION_STACK: return number_flag(options.stack_size / row->number);
    case OPTION_PERCENT: return percent_flag(*(const double *)field);
    case OPTION_TEXT:
    case OPTION_PATH: return (Flag){.type = 'L', .text = checked_format("%s", *text ? *text : "")};
    case OPTION_LIST: return (Flag){.type = 'L', .text = join_lines(field)};
    case OPTION_FIXED:
        return has_sign(spelling) ? switch_flag(spelling[ADVANCED_LENGTH] == '+') : number_flag(row->number);
    default: return (Flag){0};
    }
}

static FlagOrigin origin_of(const Flag *flag)
{
    const OptionRow *row = flag->row;
    FlagOrigin origin = row->action == OPTION_FIXED ? ORIGIN_DEFAULT : origins[option_field(row)];
    bool worked_out = row->in_effect && flag->value.j > 0; /* -1 stands for "not set". */
    return origin == ORIGIN_DEFAULT && worked_out ? ORIGIN_ERGONOMIC : origin;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const Flag *)a)->name, ((const Flag *)b)->name);
}

static void add_flag(Buffer *flags, const OptionRow *row, const char *spelling, const char *wanted)
{
    const char *name = spelling + ADVANCED_LENGTH + has_sign(spelling);
    size_t length = strcspn(name, "=,");
    if (wanted && (strlen(wanted) != length || memcmp(wanted, name, length) != 0))
        return;
    Flag flag = read_value(row, spelling);
    if (!flag.type)
        return;
    flag.name = checked_format("%.*s", (int)length, name);
    flag.row = row;
    flag.writeable = row->writeable;
    flag.origin = origin_of(&flag);
    buffer_append(flags, &flag, sizeof flag);
}

void flags_list(Buffer *flags, const char *name)
{
    for (const OptionRow *row = option_table; row->help; row++)
        for (const char *spelling = row->spellings; spelling; spelling = spelling_next(spelling))
            if (is_advanced(spelling))
                add_flag(flags, row, spelling, name);
    if (flags->size)
        qsort(flags->data, ITEM_COUNT(Flag, *flags), sizeof(Flag), compare_names);
}

void flags_free(Buffer *flags)
{
    for (size_t i = 0; i < ITEM_COUNT(Flag, *flags); i++) {
        free(ITEMS(Flag, *flags)[i].name);
        free(ITEMS(Flag, *flags)[i].text);
    }
    buffer_free(flags);
}

/* ---- Changing ---- */

char *flag_set(const char *name, const char *text, FlagOrigin origin)
{
    AUTO_FLAGS found = {0};
    flags_list(&found, name);
    if (!found.size)
        return checked_format("flag '%s' does not exist", name);
    const OptionRow *row = ITEMS(Flag, found)->row;
    if (!row->writeable)
        return checked_format("flag '%s' cannot be changed", name);
    void *field = (char *)&options + option_field(row);
    if (row->action == OPTION_TEXT) {
        /* Another thread may be reading the old text, so it is never freed. */
        __atomic_store_n((char **)field, *text ? checked_format("%s", text) : NULL, __ATOMIC_RELEASE);
    } else {
        assert(row->action == OPTION_SWITCH);
        bool on = text_equals_caseless(text, "true") || strcmp(text, "1") == 0;
        if (!on && !text_equals_caseless(text, "false") && strcmp(text, "0") != 0)
            return checked_format("flag value must be a boolean (1/0 or true/false)");
        *(bool *)field = on;
    }
    origins[option_field(row)] = origin;
    return NULL;
}

/* ---- Printing ---- */

void flag_spell(Buffer *out, const Flag *flag)
{
    if (flag->type == 'Z')
        buffer_printf(out, "-XX:%c%s", flag->value.i ? '+' : '-', flag->name);
    else
        buffer_printf(out, "-XX:%s=%s", flag->name, flag->text);
}

static void describe_in_columns(Buffer *out, const Flag *flag)
{
    static const char origin_names[][13] = {
        [ORIGIN_DEFAULT] = "default",         [ORIGIN_VM_CREATION] = "command line",
        [ORIGIN_ENVIRON_VAR] = "environment", [ORIGIN_CONFIG_FILE] = "config file",
        [ORIGIN_MANAGEMENT] = "management",   [ORIGIN_ERGONOMIC] = "ergonomic",
        [ORIGIN_ATTACH_ON_DEMAND] = "attach"};
    bool is_size = flag->row->action == OPTION_SIZE && flag->row->number == SIZE_MAX;
    const char *type = flag->type == 'Z'   ? "bool"
                       : flag->type == 'D' ? "double"
                       : flag->type == 'L' ? "ccstr"
                       : is_size           ? "size_t"
                                           : "intx";
    AUTO_FREE char *value =
        is_size ? checked_format("%zu", (size_t)flag->value.j) : checked_format("%s", flag->text);
    buffer_printf(out, "%9s %-40s = %-30s %20s {%s}\n", type, flag->name, text_replace(value, '\n', ';'),
                  flag->writeable ? "{manageable}" : "{product}", origin_names[flag->origin]);
}

void flags_describe(Buffer *out, FlagListing listing)
{
    AUTO_FLAGS flags = {0};
    flags_list(&flags, NULL);
    if (listing == FLAGS_TABLE)
        buffer_printf(out, "[Global flags]\n");
    for (size_t i = 0; i < ITEM_COUNT(Flag, flags); i++) {
        const Flag *flag = &ITEMS(Flag, flags)[i];
        if (listing == FLAGS_TABLE) {
            describe_in_columns(out, flag);
        } else if (flag->origin != ORIGIN_DEFAULT) {
            flag_spell(out, flag);
            buffer_printf(out, " ");
        }
    }
    if (listing == FLAGS_COMMAND_LINE)
        buffer_printf(out, "\n");
}

void flags_print_defaults(void)
{
    AUTO_BUFFER out = {0};
    flags_describe(&out, FLAGS_TABLE);
    os_write_all(STDOUT_FILENO, out.data, out.size);
}

void flags_start(const Command *command)
{
    memcpy(origins, command->origins, sizeof origins);
    has_heap = true;
    AUTO_BUFFER out = {0};
    for (size_t i = 0; i < options.vm_argument_count && options.print_vm_options; i++)
        if (is_advanced(options.vm_arguments[i]))
            buffer_printf(&out, "VM option '%s'\n", options.vm_arguments[i] + ADVANCED_LENGTH);
    if (options.print_command_line_flags)
        flags_describe(&out, FLAGS_COMMAND_LINE);
    if (options.print_flags_final)
        flags_describe(&out, FLAGS_TABLE);
    os_write_all(STDOUT_FILENO, out.data, out.size);
}
