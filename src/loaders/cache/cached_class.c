/* cached_class.c: a class as a pack holds it.
 *
 *     | CachedClass | pool entries | fields | methods | questions | pool tags | interfaces | body | code ...
 * |
 *
 * That is a ClassFile with numbers for pointers: a text has its number in the pack, and all else its offset.
 */
#include "cache.h"

/* A part of the body: its offset plus one, or 0. */
typedef struct CachedBytes {
    uint32_t at, size;
} CachedBytes;

typedef struct CachedMember {
    uint32_t name, descriptor;
    CachedBytes attributes;
    uint16_t flags, traits;
} CachedMember;

typedef struct CachedMethod {
    CachedMember member;
    CachedBytes bytecode, code_attributes;
    uint32_t code_at, code_size; /* Its translation, from the start of the CachedClass. */
    uint16_t handler_count, max_stack, max_locals, argument_slots;
    char return_type;
} CachedMethod;

typedef struct CachedParts {
    Constant *entries;
    CachedMember *fields;
    CachedMethod *methods;
    Question *questions;
    uint8_t *tags, *interfaces, *body;
} CachedParts;

static size_t parts_size(const CachedClass *cached)
{
    return cached->pool_count * (sizeof(Constant) + 1) + cached->field_count * sizeof(CachedMember) +
           cached->method_count * sizeof(CachedMethod) + cached->question_count * sizeof(Question) +
           cached->interface_count * sizeof(uint16_t) + cached->body_size;
}

static CachedParts parts_of(const CachedClass *cached)
{
    CachedParts parts = {.entries = (Constant *)(cached + 1)};
    parts.fields = (CachedMember *)(parts.entries + cached->pool_count);
    parts.methods = (CachedMethod *)(parts.fields + cached->field_count);
    parts.questions = (Question *)(parts.methods + cached->method_count);
    parts.tags = (uint8_t *)(parts.questions + cached->question_count);
    parts.interfaces = parts.tags + cached->pool_count;
    parts.body = parts.interfaces + cached->interface_count * sizeof(uint16_t);
    return parts;
}

/* In a pack, a term that names a class is the complement of the name's number, so it is negative too. */
static bool term_is_name(uint32_t term)
{
    return (MetaWord)term < 0;
}

enum { TERM_COUNT = sizeof(Question) / sizeof(uint32_t) };

/* ---- Reading ---- */

static Bytes bytes_in(const uint8_t *body, CachedBytes bytes)
{
    return (Bytes){bytes.at ? body + bytes.at - 1 : NULL, bytes.size};
}

static bool read_pool(const CacheNote *note, Loader *loader, const CachedParts *parts, ConstantPool *pool)
{
    uint32_t count = note->cached->pool_count;
    *pool = (ConstantPool){parts->tags, checked_realloc(NULL, count * sizeof(Constant)), count};
    memcpy(pool->entries, parts->entries, count * sizeof(Constant));
    return pack_intern(note->pack, pool, loader);
}

static void read_members(const CachedParts *parts, ClassFile *file)
{
    const Constant *entries = file->pool.entries;
    file->fields = checked_realloc(NULL, (file->field_count + 1) * sizeof(Field));
    for (uint32_t i = 0; i < file->field_count; i++) {
        const CachedMember *field = &parts->fields[i];
        file->fields[i] = (Field){.name = entries[field->name].utf8,
                                  .descriptor = entries[field->descriptor].utf8,
                                  .attributes = bytes_in(parts->body, field->attributes),
                                  .flags = field->flags,
                                  .traits = field->traits};
    }
    file->methods = checked_realloc(NULL, (file->method_count + 1) * sizeof(Method));
    for (uint32_t i = 0; i < file->method_count; i++) {
        const CachedMethod *method = &parts->methods[i];
        file->methods[i] = (Method){.name = entries[method->member.name].utf8,
                                    .descriptor = entries[method->member.descriptor].utf8,
                                    .attributes = bytes_in(parts->body, method->member.attributes),
                                    .flags = method->member.flags,
                                    .traits = method->member.traits,
                                    .bytecode = bytes_in(parts->body, method->bytecode).data,
                                    .code_length = (uint16_t)method->bytecode.size,
                                    .code_attributes = bytes_in(parts->body, method->code_attributes),
                                    .handler_count = method->handler_count,
                                    .max_stack = method->max_stack,
                                    .max_locals = method->max_locals,
                                    .argument_slots = method->argument_slots,
                                    .return_type = method->return_type};
        file->handler_count += method->handler_count;
    }
}

bool cached_class_read(const CacheNote *note, Loader *loader, ClassFile *file)
{
    const CachedClass *cached = note->cached;
    CachedParts parts = parts_of(cached);
    *file = (ClassFile){
        .interfaces = parts.interfaces,
        .attributes = {parts.body + cached->body_size - cached->attributes_size, cached->attributes_size},
        .body = {parts.body, cached->body_size},
        .field_count = cached->field_count,
        .method_count = cached->method_count,
        .interface_count = cached->interface_count,
        .this_class = cached->this_class,
        .super_class = cached->super_class,
        .flags = cached->flags,
        .traits = cached->traits,
        .major_version = cached->major_version,
        .minor_version = cached->minor_version,
    };
    if (!read_pool(note, loader, &parts, &file->pool))
        return false;
    file->name = pool_symbol(&file->pool, file->this_class);
    read_members(&parts, file);
    classfile_complete(file);
    return true;
}

bool cached_class_questions(const CacheNote *note, Loader *loader, Buffer *questions)
{
    if (!note->cached || !note->cached->verified)
        return false;
    size_t count = note->cached->question_count;
    buffer_append(questions, parts_of(note->cached).questions, count * sizeof(Question));
    uint32_t *terms = ITEMS(uint32_t, *questions);
    for (size_t i = 0; i < count * TERM_COUNT; i++) {
        if (!term_is_name(terms[i]))
            continue;
        const Symbol *name = pack_symbol(note->pack, ~terms[i], loader);
        if (!name)
            return false;
        terms[i] = (uint32_t)meta_encode(name);
    }
    return true;
}

Bytes cached_class_code(const CachedClass *cached, ptrdiff_t method_number)
{
    const CachedMethod *method = &parts_of(cached).methods[method_number];
    return (Bytes){method->code_size ? (const uint8_t *)cached + method->code_at : NULL, method->code_size};
}

/* ---- Writing ---- */

/* The VM adds members to a few classes of the JDK, and rewrites methods that have subroutines. */
bool class_is_as_parsed(const Class *cls)
{
    Bytes body = classfile_body(cls);
    for (const Method *method = cls->methods; method < cls->methods + cls->method_count; method++)
        if (method->traits & TRAIT_INJECTED ||
            (method->bytecode && (uintptr_t)method->bytecode - (uintptr_t)body.data >= body.size))
            return false;
    return !cls->field_count || !(cls->fields[cls->field_count - 1].traits & TRAIT_INJECTED);
}

static CachedBytes place_in(Bytes body, const uint8_t *data, uint32_t size)
{
    return (CachedBytes){data ? (uint32_t)(data - body.data) + 1 : 0, size};
}

/* In a class file, the pool indexes of a member's name and descriptor come just before its attributes. */
static CachedMember member_of(Bytes body, Bytes attributes, uint16_t flags, uint16_t traits)
{
    return (CachedMember){read_u2(attributes.data - 4), read_u2(attributes.data - 2),
                          place_in(body, attributes.data, attributes.size), flags,
                          traits & ~(TRAIT_ASSUMED | TRAIT_VARIES)};
}

static void write_members(const Class *cls, const CachedParts *parts)
{
    Bytes body = classfile_body(cls);
    memcpy(parts->body, body.data, body.size);
    for (uint32_t i = 0; i < cls->field_count; i++) {
        const Field *field = &cls->fields[i];
        parts->fields[i] = member_of(body, field->attributes, field->flags, field->traits);
    }
    for (uint32_t i = 0; i < cls->method_count; i++) {
        const Method *method = &cls->methods[i];
        CachedMethod *cached = &parts->methods[i];
        cached->member = member_of(body, method->attributes, method->flags, method->traits);
        cached->bytecode = place_in(body, method->bytecode, method->code_length);
        cached->code_attributes = place_in(body, method->code_attributes.data, method->code_attributes.size);
        cached->handler_count = method->handler_count;
        cached->max_stack = method->max_stack;
        cached->max_locals = method->max_locals;
        cached->argument_slots = method->argument_slots;
        cached->return_type = method->return_type;
    }
}

static void write_pool(PackWriter *writer, const ConstantPool *pool, const CachedParts *parts)
{
    memcpy(parts->tags, pool->tags, pool->count);
    for (uint32_t i = 1; i < pool->count; i++) {
        Constant *entry = &parts->entries[i];
        if (pool->tags[i] == CONSTANT_Utf8) {
            entry->number.i = (int32_t)pack_number_text(writer, pool->entries[i].utf8);
        } else if (pool->tags[i] <= CONSTANT_Double) {
            entry->number = pool->entries[i].number;
        } else {
            entry->first = pool->entries[i].first;
            entry->second = pool->entries[i].second;
        }
    }
}

/* A class does not remember which entry named an interface, but any with that name will do. */
static void write_interfaces(const Class *cls, uint8_t *indexes)
{
    for (uint32_t i = 0; i < cls->interface_count; i++) {
        int index = 1;
        while (cls->pool.tags[index] != CONSTANT_Class ||
               pool_symbol(&cls->pool, index) != cls->interfaces[i]->name)
            index++;
        *indexes++ = (uint8_t)(index >> 8);
        *indexes++ = (uint8_t)index;
    }
}

/* False if the class has never been verified. */
static bool gather_questions(PackWriter *writer, const Class *cls, Buffer *questions)
{
    const CacheNote *note = cls->cache_note;
    if (note->questions) {
        buffer_append(questions, note->questions, note->question_count * sizeof(Question));
    } else if (!cached_class_questions(note, cls->loader, questions)) {
        questions->size = 0;
        return false;
    }
    uint32_t *terms = ITEMS(uint32_t, *questions);
    for (size_t i = 0; i < ITEM_COUNT(uint32_t, *questions); i++)
        if (term_is_name(terms[i]))
            terms[i] = ~pack_number_text(writer, meta_decode((MetaWord)terms[i]));
    return true;
}

static void write_translations(Class *cls, CodeWriter *write_code, Buffer *out)
{
    const CachedClass *earlier = cls->cache_note->cached;
    for (uint32_t i = 0; i < cls->method_count; i++) {
        buffer_extend(out, -out->size & 7);
        size_t start = out->size;
        if (!cls->methods[i].bytecode ||
            !write_code(&cls->methods[i], earlier ? cached_class_code(earlier, i) : (Bytes){0}, out))
            continue;
        CachedMethod *method = &parts_of(ITEMS(CachedClass, *out)).methods[i];
        method->code_at = (uint32_t)start;
        method->code_size = (uint32_t)(out->size - start);
    }
}

void cached_class_write(PackWriter *writer, Class *cls, CodeWriter *write_code)
{
    const CacheNote *note = cls->cache_note;
    AUTO_BUFFER questions = {0}, out = {0};
    CachedClass *cached = buffer_extend(&out, sizeof *cached);
    cached->verified = gather_questions(writer, cls, &questions);
    cached->question_count = (uint32_t)ITEM_COUNT(Question, questions);
    cached->plain = note->plain;
    cached->packed = note->packed;
    cached->rules = note->rules;
    cached->this_class = note->this_class;
    cached->super_class = note->super_class;
    cached->traits = note->traits;
    cached->body_size = classfile_body(cls).size;
    cached->attributes_size = cls->attributes.size;
    cached->pool_count = (uint16_t)cls->pool.count;
    cached->field_count = (uint16_t)cls->field_count;
    cached->method_count = (uint16_t)cls->method_count;
    cached->interface_count = (uint16_t)cls->interface_count;
    cached->flags = cls->flags;
    cached->major_version = cls->major_version;
    cached->minor_version = cls->minor_version;

    buffer_extend(&out, parts_size(cached));
    CachedParts parts = parts_of(ITEMS(CachedClass, out));
    write_pool(writer, &cls->pool, &parts);
    write_members(cls, &parts);
    write_interfaces(cls, parts.interfaces);
    if (questions.size)
        memcpy(parts.questions, questions.data, questions.size);
    write_translations(cls, write_code, &out);
    pack_add(writer, &out);
}
