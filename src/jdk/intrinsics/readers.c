/* readers.c: the loops with which the class library scans lines, properties, the jimage and a zip's names. */
#include "text.h"

#include "cjvm/classfile/archive.h"
#include "cjvm/loaders.h"

/* The index of the first line break from `at`, or the text's length. */
static int32_t line_end(Text text, int32_t at)
{
    for (; at < text.length; at++) {
        uint16_t unit = text_at(text, at);
        if (unit <= '\r' && (unit == '\n' || unit == '\r'))
            break;
    }
    return at;
}

/* The first `count` elements of a byte[] or a char[]. Empty unless it has so many. */
static Text text_in(const Object *array, int32_t count)
{
    if (!has_range(array, 0, count))
        return (Text){0};
    return (Text){ELEMENTS(uint8_t, array), count, class_of(array)->element_shift};
}

/* ---- BufferedReader. The arguments are (reader, skip a line feed, where to report the ending). ---- */

#define READER_FIELD(type, name) FIELD_AT(type, OBJECT_ARG(0), FIELD("java/io/BufferedReader", name))

/* Takes a line that is all in the buffer. The caller holds the lock. A closed reader has no buffer. */
INTRINSIC(read_line)
{
    if (!args[0] || args[1] || args[2])
        return DECLINED;
    Text text = text_in(ref_decode(READER_FIELD(Ref, "cb")), READER_FIELD(int32_t, "nChars"));
    int32_t start = READER_FIELD(int32_t, "nextChar");
    if (start < 0 || start >= text.length)
        return DECLINED;
    start += READER_FIELD(bool, "skipLF") && text_at(text, start) == '\n';
    int32_t end = line_end(text, start);
    Object *line = end < text.length ? try_new_string(thread, text_slice(text, start, end - start)) : NULL;
    if (line) {
        READER_FIELD(int32_t, "nextChar") = end + 1;
        READER_FIELD(bool, "skipLF") = text_at(text, end) == '\r';
    }
    return object_outcome(line);
}

/* The same under the reader's monitor, if that is free. Some JDKs have a lock of another kind. */
INTRINSIC(lock_and_read_line)
{
    Object *lock = args[0] ? field_load_ref(OBJECT_ARG(0), FIELD("java/io/Reader", "lock")) : NULL;
    uint32_t depth = frame_depth(&thread->frames, thread->frames.top);
    if (!lock || IS_BOOT_CLASS(class_of(lock), "jdk/internal/misc/InternalLock") ||
        !thin_lock_enter(thread, lock, ref_encode(lock), depth))
        return DECLINED;
    Outcome outcome = intrinsic_read_line(thread, args);
    if (!thin_lock_exit(thread, lock, ref_encode(lock), depth))
        monitor_exit(thread, lock);
    return outcome;
}

/* ---- Properties ---- */

#define LINE_READER_FIELD(type, name) \
    FIELD_AT(type, OBJECT_ARG(0), FIELD("java/util/Properties$LineReader", name))

/* Passes white space and whole comments. */
static int32_t next_property(Text text, int32_t at)
{
    for (; at < text.length; at++) {
        uint16_t unit = text_at(text, at);
        int32_t comment_end = unit == '#' || unit == '!' ? line_end(text, at) : text.length;
        if (comment_end < text.length)
            at = comment_end;
        else if (unit != ' ' && unit != '\t' && unit != '\f' && unit != '\r' && unit != '\n')
            break;
    }
    return at;
}

/* Copies the next line to lineBuf, and gives its length. The library's method goes on from the line's start
 * if it is continued, or if the buffer must be filled. */
INTRINSIC(read_property)
{
    if (!args[0])
        return DECLINED;
    Ref buffer = LINE_READER_FIELD(Ref, "inStream") ? LINE_READER_FIELD(Ref, "inByteBuf")
                                                    : LINE_READER_FIELD(Ref, "inCharBuf");
    Text text = text_in(ref_decode(buffer), LINE_READER_FIELD(int32_t, "inLimit"));
    int32_t *at = &LINE_READER_FIELD(int32_t, "inOff"), start = *at;
    if (start < 0)
        return DECLINED;
    *at = start = next_property(text, start);
    int32_t end = line_end(text, start), length = end - start;
    Object *line = ref_decode(LINE_READER_FIELD(Ref, "lineBuf"));
    if (end >= text.length - 1 || !length || text_at(text, end - 1) == '\\' || !has_range(line, 1, length))
        return DECLINED;
    text_copy(ELEMENTS(uint8_t, line), CODER_UTF16, text_slice(text, start, length));
    *at = end + 1;
    return int_outcome(length);
}

/* ---- The jimage, which javac and the other tools read from Java ---- */

/* Whether its characters are its bytes in modified UTF-8 too: ASCII, without NUL. */
static bool is_plain_ascii(Text name)
{
    return name.coder == CODER_LATIN1 && ascii_prefix(name.bytes, name.length) == name.length &&
           !memchr(name.bytes, 0, (size_t)name.length);
}

/* (buffer, offset): the string there, if it is ASCII. */
static bool image_string(const Slot *args, Text *string)
{
    Text rest = buffer_from(OBJECT_ARG(0), INT_ARG(1));
    int32_t length = 0;
    while (length < rest.length && (int8_t)rest.bytes[length] > 0)
        length++;
    *string = (Text){rest.bytes, length, CODER_LATIN1};
    return length < rest.length && !rest.bytes[length];
}

INTRINSIC(image_string)
{
    Text string;
    return image_string(args, &string) ? object_outcome(try_new_string(thread, string)) : DECLINED;
}

/* (buffer, offset, text, start): the length of the string if the text has it from there, or else -1. */
INTRINSIC(image_string_matches)
{
    Text string;
    if (!has_text(args[2]) || INT_ARG(3) < 0 || !image_string(args, &string) || !string.length)
        return DECLINED;
    return int_outcome(text_matches_at(text_of(OBJECT_ARG(2)), INT_ARG(3), string) ? string.length : -1);
}

/* unmaskedHashCode(name, seed) */
INTRINSIC(image_hash)
{
    if (!has_text(args[0]))
        return DECLINED;
    Text name = text_of(OBJECT_ARG(0));
    if (!is_plain_ascii(name))
        return DECLINED;
    return int_outcome((int32_t)jimage_hash(args[1], name.bytes, (size_t)name.length));
}

/* decompress(buffer, offset) */
INTRINSIC(image_location)
{
    Text rest = buffer_from(OBJECT_ARG(0), INT_ARG(1));
    Object *attributes =
        rest.length ? try_new_array(thread, vm->known.long_array, JIMAGE_ATTRIBUTE_COUNT) : NULL;
    return attributes &&
                   jimage_decode_location(rest.bytes, (size_t)rest.length, ELEMENTS(uint64_t, attributes))
               ? object_outcome(attributes)
               : DECLINED;
}

/* Whether the module is all in the jimage, and has nothing by that name. */
static bool module_lacks(const Module *module, Text name)
{
    if (!module->location || !text_starts_with(module->location->text, "jrt:/") || module_is_patched(module))
        return false;
    AUTO_BUFFER path = {0};
    buffer_append(&path, "/", 1);
    buffer_append(&path, module->name->text, module->name->length);
    buffer_append(&path, "/", 1);
    buffer_append(&path, name.bytes, (size_t)name.length);
    AUTO_RESOURCE resource = {0};
    return jimage_read(boot_image(NULL), path.data, &resource) == READ_MISSING;
}

/* BuiltinClassLoader.findMiscResource(name). Every ServiceLoader asks for a list of providers that no module
 * of the JDK's has, and to find that out in Java takes three native libraries. This only ever says "none". */
INTRINSIC(find_in_no_module)
{
    if (!args[0] || !is_string(args[1]) || security_manager_is_set())
        return DECLINED;
    Text name = text_of(OBJECT_ARG(1));
    if (!is_plain_ascii(name))
        return DECLINED;
    bool is_boot = IS_BOOT_CLASS(class_of(OBJECT_ARG(0)), "jdk/internal/loader/ClassLoaders$BootClassLoader");
    const Loader *loader = is_boot ? vm->boot_loader : loader_of(OBJECT_ARG(0));
    const Module *module;
    for (uint32_t cursor = 0; (module = table_next(&loader->modules, &cursor));)
        if (!module_lacks(module, name))
            return DECLINED;
    const Class *collections = class_find_loaded(vm->boot_loader, SYMBOL("java/util/Collections"));
    return collections && class_is_initialized(collections)
               ? object_outcome(
                     field_load_ref(class_mirror(collections), FIELD("java/util/Collections", "EMPTY_LIST")))
               : DECLINED;
}

/* ---- Zip files ---- */

/* checkedHash(directory, start, count): String.hashCode of the name as if it were a folder's. */
INTRINSIC(zip_name_hash)
{
    int32_t count = INT_ARG(3);
    uint8_t *name = units_in(OBJECT_ARG(1), INT_ARG(2), count, 1);
    if (!args[0] || !name || !count || ascii_prefix(name, count) < count)
        return DECLINED;
    uint32_t hash = text_hash((Text){name, count, CODER_LATIN1});
    return int_outcome((int32_t)(name[count - 1] == '/' ? hash : hash * 31 + '/'));
}
