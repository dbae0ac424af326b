/* stack_map.c: reading a StackMapTable (JVMS 4.7.4).
 *
 * Each entry says how its frame differs from the one before. The verifier's own frame is taken
 * through those changes, and a snapshot of it is kept for each entry. */
#include "verifier.h"

enum FrameType {
    SAME_LOCALS_1_STACK_ITEM = 64,
    RESERVED = 128,
    SAME_LOCALS_1_STACK_ITEM_EXTENDED = 247,
    SAME_EXTENDED = 251, /* Those before it chop locals, and those after it append. */
    FULL = 255,
};

enum Item {
    ITEM_Top,
    ITEM_Integer,
    ITEM_Float,
    ITEM_Double,
    ITEM_Long,
    ITEM_Null,
    ITEM_UninitializedThis,
    ITEM_Object,
    ITEM_Uninitialized
};

typedef struct Reader {
    Verifier *verifier;
    const uint8_t *next, *end;
    int local_count;
    int unmade_this_count; /* How many of those locals are uninitializedThis. */
} Reader;

static Type damaged(Reader *reader, const char *what)
{
    Verifier *verifier = reader->verifier;
    verifier->damaged_stack_map |= !verifier->failed;
    format_error(verifier, "StackMapTable format error: %s", what);
    return TYPE_TOP;
}

static void refuse_size(Reader *reader)
{
    format_error(reader->verifier, "StackMapTable format error: bad type array size");
}

static int read_byte(Reader *reader)
{
    if (reader->next < reader->end)
        return *reader->next++;
    damaged(reader, "access beyond the end of attribute");
    return 0;
}

static int read_short(Reader *reader)
{
    int high = read_byte(reader);
    return high << 8 | read_byte(reader);
}

static Type read_type(Reader *reader)
{
    Verifier *verifier = reader->verifier;
    const ConstantPool *pool = &verifier->cls->pool;
    switch (read_byte(reader)) {
    case ITEM_Top: return TYPE_TOP;
    case ITEM_Integer: return TYPE_INT;
    case ITEM_Float: return TYPE_FLOAT;
    case ITEM_Double: return TYPE_DOUBLE;
    case ITEM_Long: return TYPE_LONG;
    case ITEM_Null: return TYPE_NULL;
    case ITEM_UninitializedThis: verifier->frame.constructing = true; return TYPE_UNINITIALIZED_THIS;
    case ITEM_Object: {
        int index = read_short(reader);
        if ((uint32_t)index >= pool->count || pool->tags[index] != CONSTANT_Class)
            return damaged(reader, "bad class index");
        return type_of_class_entry(verifier, index);
    }
    case ITEM_Uninitialized: {
        int bci = read_short(reader);
        if (is_instruction(verifier, bci) && verifier->method->bytecode[bci] == BC_new)
            return TYPE_UNINITIALIZED + (Type)bci;
        format_error(verifier, "StackMapTable format error: bad offset for Uninitialized");
        return TYPE_TOP;
    }
    default: return damaged(reader, "bad verification type");
    }
}

static void append_locals(Reader *reader, int count)
{
    Verifier *verifier = reader->verifier;
    for (; count > 0 && !verifier->failed; count--) {
        Type type = read_type(reader);
        reader->unmade_this_count += type == TYPE_UNINITIALIZED_THIS;
        if (reader->local_count + type_is_wide(type) < verifier->method->max_locals)
            reader->local_count = write_local(verifier, reader->local_count, type);
        else
            refuse_size(reader);
    }
}

static void chop_local(Reader *reader)
{
    AbstractFrame *frame = &reader->verifier->frame;
    if (!reader->local_count) {
        refuse_size(reader);
        return;
    }
    Type type = frame->locals.items[reader->local_count - 1];
    for (int slots = 1 + type_is_half(type); slots > 0; slots--)
        row_set(&frame->locals, --reader->local_count, TYPE_TOP);
    reader->unmade_this_count -= type == TYPE_UNINITIALIZED_THIS;
    frame->constructing = reader->unmade_this_count > 0;
}

static void read_stack(Reader *reader, int count)
{
    Verifier *verifier = reader->verifier;
    for (; count > 0 && !verifier->failed; count--) {
        Type type = read_type(reader);
        if (verifier->frame.depth + type_is_wide(type) < verifier->method->max_stack)
            push_type(verifier, type);
        else
            refuse_size(reader);
    }
}

/* Returns the entry's offset_delta. */
static int read_entry(Reader *reader)
{
    AbstractFrame *frame = &reader->verifier->frame;
    while (frame->depth)
        row_set(&frame->stack, --frame->depth, TYPE_TOP);
    int type = read_byte(reader);
    if (type < RESERVED) {
        read_stack(reader, type >= SAME_LOCALS_1_STACK_ITEM);
        return type % SAME_LOCALS_1_STACK_ITEM;
    }
    int delta = read_short(reader);
    if (type < SAME_LOCALS_1_STACK_ITEM_EXTENDED) {
        damaged(reader, "reserved frame type");
    } else if (type == SAME_LOCALS_1_STACK_ITEM_EXTENDED) {
        read_stack(reader, 1);
    } else if (type < FULL) {
        for (int n = type; n < SAME_EXTENDED; n++)
            chop_local(reader);
        append_locals(reader, type - SAME_EXTENDED);
    } else {
        while (reader->local_count)
            chop_local(reader);
        frame->constructing = false;
        append_locals(reader, read_short(reader));
        read_stack(reader, read_short(reader));
    }
    return delta;
}

bool read_stack_map(Verifier *verifier, int argument_slots)
{
    verifier->stack_map.size = 0;
    Bytes table = attribute_find(verifier->cls, verifier->method->code_attributes, "StackMapTable");
    if (!table.size)
        return true;
    Reader reader = {verifier, table.data, table.data + table.size, argument_slots,
                     verifier->frame.constructing};
    SavedFrame first = abstract_frame_save(&verifier->frame);
    int count = read_short(&reader);
    for (int number = 1, bci = -1; number <= count && !verifier->failed; number++) {
        bci += read_entry(&reader) + 1;
        if (!is_instruction(verifier, bci)) {
            verifier->bci = 0;
            return verify_error(verifier, "Invalid stackmap specification.",
                                "StackMapTable error: bad offset");
        }
        SavedFrame saved = abstract_frame_save(&verifier->frame);
        buffer_append(&verifier->stack_map, &saved, sizeof saved);
        verifier->places[bci].frame = (uint16_t)number;
    }
    if (reader.next != reader.end)
        damaged(&reader, "wrong attribute size");
    abstract_frame_restore(&verifier->frame, &first);
    return !verifier->failed;
}
