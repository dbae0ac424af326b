/* hprof.c: heap dumps, in the binary HPROF format that heap analysers read.
 *
 * A file is a header and then records: a tag, a time, a length and a body, all big-endian. Identifiers
 * have four bytes here. An object's is its Ref, a class's is that of its mirror, and a name's is the
 * MetaWord of its Symbol. Analysers then reckon with 4-byte references and 8-byte headers, as cjvm has. */
#include "cjvm/observe.h"
#include "cjvm/observe/heap_graph.h"
#include "observer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

enum { TAG_UTF8 = 1, TAG_LOAD_CLASS, TAG_FRAME = 4, TAG_TRACE, TAG_SEGMENT = 0x1c, TAG_END = 0x2c };

/* The records within a segment. */
enum {
    SUB_JAVA_FRAME = 3,
    SUB_STICKY_CLASS = 5,
    SUB_THREAD_OBJECT = 8,
    SUB_CLASS = 0x20,
    SUB_INSTANCE,
    SUB_OBJECT_ARRAY,
    SUB_PRIMITIVE_ARRAY,
    SUB_UNKNOWN_ROOT = 0xff,
};

enum { TYPE_OBJECT = 2, EMPTY_TRACE = 1, LINE_NATIVE = -3, ARRAY_HEAD_SIZE = 18 };

typedef struct Dump {
    int file, error;
    gzFile packed; /* What is written goes through this, unless it is NULL. */
    Buffer out;    /* Whole records that wait to be written. */
    Buffer body;   /* The record or the segment in the making. */
    Arena arena;
    Table names;    /* The Symbols that have been written. */
    Buffer classes; /* In the order of their addresses. A class's serial number is its place, from 1. */
    Buffer threads; /* The same. */
} Dump;

/* ---- Records ---- */

static void put(Buffer *out, uint64_t value, size_t size)
{
    uint8_t *bytes = buffer_extend(out, size);
    for (; size > 0; value >>= 8)
        bytes[--size] = (uint8_t)value;
}

static void flush(Dump *dump)
{
    if (!dump->error &&
        !(dump->packed ? gzfwrite(dump->out.data, 1, dump->out.size, dump->packed) == dump->out.size
                       : os_write_all(dump->file, dump->out.data, dump->out.size)))
        dump->error = errno;
    dump->out.size = 0;
}

/* Writes the body so far as a record, which the caller will make `more` bytes longer. */
static void end_record(Dump *dump, int tag, size_t more)
{
    put(&dump->out, tag, 1);
    put(&dump->out, 0, 4);
    put(&dump->out, dump->body.size + more, 4);
    buffer_append(&dump->out, dump->body.data, dump->body.size);
    dump->body.size = 0;
    if (dump->out.size >= MB)
        flush(dump);
}

#define PUT_WORDS(dump, ...) \
    put_words(&(dump)->body, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static void put_words(Buffer *out, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(out, words[i], 4);
}

static bool is_same(const void *entry, const void *key)
{
    return entry == key;
}

static uint32_t name_id(const Symbol *name)
{
    return (uint32_t)-meta_encode(name);
}

static void write_name(Dump *dump, const Symbol *name)
{
    if (table_find(&dump->names, name->hash, is_same, name))
        return;
    table_insert(&dump->names, &dump->arena, name->hash, (void *)name);
    PUT_WORDS(dump, name_id(name));
    buffer_append(&dump->body, name->text, name->length);
    end_record(dump, TAG_UTF8, 0);
}

static int compare_addresses(const void *first, const void *second)
{
    return COMPARE(*(const uintptr_t *)first, *(const uintptr_t *)second);
}

static uint32_t serial_number(Buffer list, const void *item)
{
    void **found = bsearch(&item, list.data, ITEM_COUNT(void *, list), sizeof item, compare_addresses);
    return found ? (uint32_t)(found - ITEMS(void *, list)) + 1 : 0;
}

/* ---- Values ---- */

static int type_code(char type)
{
    static const char letters[] = "ZCFDBSIJ";
    return type_is_reference(type) ? TYPE_OBJECT : 4 + (int)(strchr(letters, type) - letters);
}

static size_t type_size(char type)
{
    return strchr("JD", type) ? 8 : strchr("CS", type) ? 2 : strchr("ZB", type) ? 1 : 4;
}

static void put_value(Buffer *out, const char *at, size_t size)
{
    switch (size) {
    case 1: put(out, *(const uint8_t *)at, size); break;
    case 2: put(out, *(const uint16_t *)at, size); break;
    case 4: put(out, *(const uint32_t *)at, size); break;
    default: put(out, *(const uint64_t *)at, size); break;
    }
}

static bool is_instance_field(const Field *field)
{
    return !(field->flags & ACC_STATIC);
}

static char type_of(const Field *field)
{
    return field->descriptor->text[0];
}

static void put_declaration(Dump *dump, const Field *field)
{
    put(&dump->body, name_id(field->name), 4);
    put(&dump->body, type_code(type_of(field)), 1);
}

static void put_field(Dump *dump, const Object *object, const Field *field)
{
    put_value(&dump->body, (const char *)object + field->offset, type_size(type_of(field)));
}

#define FOR_EACH_DECLARED(field, cls) \
    for (const Field *field = (cls)->fields; field < (cls)->fields + (cls)->field_count; field++)

/* ---- Classes and stacks ---- */

static void write_classes(Dump *dump, const HeapGraph *graph)
{
    for (uint32_t node = 0; node < graph_size(graph); node++) {
        const Object *object = graph_object(graph, node);
        const Class *cls = class_of(object)->shape == SHAPE_MIRROR ? class_of_mirror(object) : NULL;
        if (cls && !class_is_primitive(cls))
            buffer_append(&dump->classes, &cls, sizeof(Class *));
    }
    qsort(dump->classes.data, ITEM_COUNT(Class *, dump->classes), sizeof(Class *), compare_addresses);
    for (uint32_t i = 0; i < ITEM_COUNT(Class *, dump->classes); i++) {
        const Class *cls = ITEMS(Class *, dump->classes)[i];
        write_name(dump, cls->name);
        FOR_EACH_DECLARED (field, cls)
            write_name(dump, field->name);
        PUT_WORDS(dump, i + 1, *cls->mirror, EMPTY_TRACE, name_id(cls->name));
        end_record(dump, TAG_LOAD_CLASS, 0);
    }
}

static void write_frame(Dump *dump, const StackWalk *walk, uint32_t id)
{
    const Method *method = walk->method;
    const Symbol *file = class_source_file(method->owner);
    if (!file)
        file = SYMBOL("Unknown Source");
    write_name(dump, method->name);
    write_name(dump, method->descriptor);
    write_name(dump, file);
    PUT_WORDS(dump, id, name_id(method->name), name_id(method->descriptor), name_id(file),
              serial_number(dump->classes, method->owner),
              method->bytecode ? method_line_number(method, walk->bci) : LINE_NATIVE);
    end_record(dump, TAG_FRAME, 0);
}

static void write_stacks(Dump *dump)
{
    PUT_WORDS(dump, EMPTY_TRACE, 0, 0);
    end_record(dump, TAG_TRACE, 0);
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread->object)
            buffer_append(&dump->threads, &thread, sizeof(Thread *));
    qsort(dump->threads.data, ITEM_COUNT(Thread *, dump->threads), sizeof(Thread *), compare_addresses);
    uint32_t frames = 0;
    for (uint32_t serial = 1; serial <= ITEM_COUNT(Thread *, dump->threads); serial++) {
        uint32_t before = frames;
        const Thread *thread = ITEMS(Thread *, dump->threads)[serial - 1];
        for (StackWalk walk = stack_walk_start(thread); walk.method; stack_walk_next(&walk))
            write_frame(dump, &walk, ++frames);
        PUT_WORDS(dump, EMPTY_TRACE + serial, serial, frames - before);
        while (before < frames)
            put(&dump->body, ++before, 4);
        end_record(dump, TAG_TRACE, 0);
    }
}

/* ---- The heap ---- */

/* The format has no place for a mirror's own fields, so its references pass for static fields. */
static void put_statics(Dump *dump, const Class *cls)
{
    const Object *mirror = class_mirror(cls);
    AUTO_BUFFER fields = {0};
    FOR_EACH_DECLARED (field, cls)
        if (!is_instance_field(field))
            buffer_append(&fields, &field, sizeof(Field *));
    FOR_EACH_DECLARED (field, vm->known.class_class)
        if (is_instance_field(field) && type_is_reference(type_of(field)) &&
            field_load_ref(mirror, field->offset))
            buffer_append(&fields, &field, sizeof(Field *));
    size_t count = MIN(ITEM_COUNT(Field *, fields), UINT16_MAX);
    put(&dump->body, count, 2);
    for (size_t i = 0; i < count; i++) {
        put_declaration(dump, ITEMS(Field *, fields)[i]);
        put_field(dump, mirror, ITEMS(Field *, fields)[i]);
    }
}

static uint32_t fields_size(const Class *cls)
{
    size_t size = 0;
    for (; cls; cls = cls->super)
        FOR_EACH_DECLARED (field, cls)
            size += is_instance_field(field) ? type_size(type_of(field)) : 0;
    return (uint32_t)size;
}

static void put_class(Dump *dump, const Class *cls)
{
    const Object *mirror = class_mirror(cls);
    put(&dump->body, SUB_CLASS, 1);
    PUT_WORDS(dump, *cls->mirror, EMPTY_TRACE, cls->super ? *cls->super->mirror : 0, *cls->loader->object, 0,
              FIELD_AT(Ref, mirror, vm->offsets.mirror_protection_domain), 0, 0, fields_size(cls));
    put(&dump->body, 0, 2); /* No constant pool. */
    put_statics(dump, cls);
    size_t count = 0;
    FOR_EACH_DECLARED (field, cls)
        count += is_instance_field(field);
    put(&dump->body, count, 2);
    FOR_EACH_DECLARED (field, cls)
        if (is_instance_field(field))
            put_declaration(dump, field);
}

static void put_instance(Dump *dump, const Object *object)
{
    const Class *cls = class_of(object);
    put(&dump->body, SUB_INSTANCE, 1);
    PUT_WORDS(dump, ref_encode(object), EMPTY_TRACE, *cls->mirror, fields_size(cls));
    for (; cls; cls = cls->super)
        FOR_EACH_DECLARED (field, cls)
            if (is_instance_field(field))
                put_field(dump, object, field);
}

/* A large array ends its segment, and goes to the file in pieces. No record can hold more than 4 GB. */
static void put_array(Dump *dump, const Object *array)
{
    const Class *cls = class_of(array);
    char type = cls->component->type;
    size_t size = type_size(type);
    size_t length = MIN((size_t)array_length(array), (UINT32_MAX - ARRAY_HEAD_SIZE - dump->body.size) / size);
    put(&dump->body, type_is_reference(type) ? SUB_OBJECT_ARRAY : SUB_PRIMITIVE_ARRAY, 1);
    PUT_WORDS(dump, ref_encode(array), EMPTY_TRACE, (uint32_t)length);
    if (type_is_reference(type))
        PUT_WORDS(dump, *cls->mirror);
    else
        put(&dump->body, type_code(type), 1);
    Buffer *out = length * size < MB ? &dump->body : &dump->out;
    if (out == &dump->out)
        end_record(dump, TAG_SEGMENT, length * size);
    for (size_t done = 0, piece; done < length; done += piece) {
        piece = MIN(length - done, 64 * KB);
        const char *elements = ELEMENTS(char, array) + done * size;
        if (size == 1)
            buffer_append(out, elements, piece);
        for (size_t i = 0; size > 1 && i < piece; i++)
            put_value(out, elements + i * size, size);
        if (dump->out.size >= MB)
            flush(dump);
    }
}

static void put_root(Dump *dump, const GraphRoot *root)
{
    uint32_t thread = serial_number(dump->threads, root->thread);
    if (root->kind == ROOT_THREAD) {
        put(&dump->body, SUB_THREAD_OBJECT, 1);
        PUT_WORDS(dump, root->ref, thread, EMPTY_TRACE + thread);
    } else if (root->kind == ROOT_SLOT && thread) {
        put(&dump->body, SUB_JAVA_FRAME, 1);
        PUT_WORDS(dump, root->ref, thread, root->frame_number);
    } else {
        bool is_class =
            root->kind == ROOT_CLASS && !class_is_primitive(class_of_mirror(ref_decode(root->ref)));
        put(&dump->body, is_class ? SUB_STICKY_CLASS : SUB_UNKNOWN_ROOT, 1);
        PUT_WORDS(dump, root->ref);
    }
}

static void end_full_segment(Dump *dump)
{
    if (dump->body.size >= MB)
        end_record(dump, TAG_SEGMENT, 0);
}

static void write_heap(Dump *dump, const HeapGraph *graph)
{
    for (size_t i = 0; i < ITEM_COUNT(Class *, dump->classes); i++, end_full_segment(dump))
        put_class(dump, ITEMS(Class *, dump->classes)[i]);
    for (uint32_t node = 0; node < graph_size(graph); node++, end_full_segment(dump)) {
        const Object *object = graph_object(graph, node);
        if (class_is_array(class_of(object)))
            put_array(dump, object);
        else if (class_of(object)->shape != SHAPE_MIRROR || class_is_primitive(class_of_mirror(object)))
            put_instance(dump, object);
    }
    for (size_t i = 0; i < ITEM_COUNT(GraphRoot, graph->roots); i++, end_full_segment(dump))
        put_root(dump, &ITEMS(GraphRoot, graph->roots)[i]);
    if (dump->body.size)
        end_record(dump, TAG_SEGMENT, 0);
    end_record(dump, TAG_END, 0);
}

static void write_dump(Dump *dump)
{
    static const char magic[] = "JAVA PROFILE 1.0.2";
    buffer_append(&dump->out, magic, sizeof magic);
    put(&dump->out, sizeof(Ref), 4);
    put(&dump->out, (uint64_t)time(NULL) * 1000, 8);
    AUTO_GRAPH graph = heap_graph_build();
    write_classes(dump, &graph);
    write_stacks(dump);
    write_heap(dump, &graph);
    flush(dump);
    Buffer *buffers[] = {&dump->out, &dump->body, &dump->classes, &dump->threads};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    arena_free(&dump->arena);
}

/* ---- The file. The names and messages are java's. ---- */

static char *choose_path(void)
{
    const char *path = options.heap_dump_path, *ending = options.heap_dump_gzip_level ? ".gz" : "";
    struct stat status;
    if (!path || !*path)
        return checked_format("java_pid%d.hprof%s", getpid(), ending);
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return checked_format("%s%sjava_pid%d.hprof%s", path, text_ends_with(path, "/") ? "" : "/", getpid(),
                              ending);
    return log_expand_path(path);
}

/* A heap holds secrets, so the file is for its owner alone; and it is new, so nothing is overwritten. Of the
 * result only `error` counts, and whether `file` is negative. */
static Dump dump_to(Thread *thread, const char *path, int gzip_level)
{
    Dump dump = {.file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)};
    if (dump.file < 0) {
        dump.error = errno;
        return dump;
    }
    if (gzip_level && !(dump.packed = gzdopen(dump.file, (char[]){'w', (char)('0' + gzip_level), '\0'})))
        dump.error = ENOMEM;
    safepoint_begin(thread);
    write_dump(&dump);
    safepoint_end(thread);
    if ((dump.packed ? gzclose_w(dump.packed) : close(dump.file)) != 0 && !dump.error)
        dump.error = errno;
    return dump;
}

void hprof_dump_and_report(Thread *thread, const char *path, bool overwrite, int gzip_level, Buffer *out)
{
    struct stat status;
    if (overwrite && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
    int64_t start = os_nanos();
    Dump dump = dump_to(thread, path, gzip_level);
    long long millis = (os_nanos() - start) / 1000000;
    if (dump.file < 0)
        buffer_printf(out, "Unable to create %s: %s\n", path, strerror(dump.error));
    else if (dump.error || stat(path, &status) != 0)
        buffer_printf(out, "Dump file is incomplete: %s\n", strerror(dump.error ? dump.error : errno));
    else
        buffer_printf(out, "Heap dump file created [%zu bytes in %lld.%03lld secs]\n", (size_t)status.st_size,
                      millis / 1000, millis % 1000);
}

static void out_of_memory(const Event *event)
{
    static atomic_bool dumped;
    if (!options.heap_dump || atomic_exchange(&dumped, true))
        return;
    safepoint_begin(event->thread);
    AUTO_FREE char *path = choose_path();
    AUTO_BUFFER report = {0};
    dprintf(STDOUT_FILENO, "java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", event->text, path);
    hprof_dump_and_report(event->thread, path, false, (int)options.heap_dump_gzip_level, &report);
    os_write_all(STDOUT_FILENO, report.data, report.size);
    safepoint_end(event->thread);
}

void hprof_start(void)
{
    events_listen(EVENT_OUT_OF_MEMORY, out_of_memory);
}

int hprof_dump_heap(Thread *thread, const char *path)
{
    return dump_to(thread, path, 0).error;
}
