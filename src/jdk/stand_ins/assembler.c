/* assembler.c: writes a class file (JVMS 4), defines it, and resolves its constant pool. */
#include "assembler.h"

#include "cjvm/heap.h"

/* What a pool entry is to resolve to: metadata, or an object. */
typedef struct PoolBinding {
    int index;
    void *metadata;
    Handle object;
    bool is_stored; /* A field that the code sets. */
} PoolBinding;

static void put_u1(Buffer *out, int value)
{
    *(uint8_t *)buffer_extend(out, 1) = (uint8_t)value;
}

static void write_u2(char *at, int value)
{
    at[0] = (char)(value >> 8);
    at[1] = (char)value;
}

static void put_u2(Buffer *out, int value)
{
    write_u2(buffer_extend(out, 2), value);
}

static void put_u4(Buffer *out, uint32_t value)
{
    put_u2(out, (int)(value >> 16));
    put_u2(out, (uint16_t)value);
}

static void put_counted(Buffer *out, int count, const Buffer *items)
{
    put_u2(out, count);
    if (items->size)
        buffer_append(out, items->data, items->size);
}

/* ---- The constant pool. Entries are not shared: these classes are too small for that to pay. ---- */

static int utf8_entry(Assembler *a, const char *text)
{
    size_t length = strlen(text);
    a->too_large |= length > UINT16_MAX;
    put_u1(&a->pool, CONSTANT_Utf8);
    put_u2(&a->pool, (int)length);
    buffer_append(&a->pool, text, length);
    return a->pool_count++;
}

/* `second` is 0 for an entry with one item. */
static int linked_entry(Assembler *a, ConstantTag tag, int first, int second)
{
    put_u1(&a->pool, tag);
    put_u2(&a->pool, first);
    if (second)
        put_u2(&a->pool, second);
    return a->pool_count++;
}

static int bind_entry(Assembler *a, PoolBinding binding)
{
    if (binding.metadata || binding.object)
        buffer_append(&a->bindings, &binding, sizeof binding);
    return binding.index;
}

static int named_class_entry(Assembler *a, const char *name, Class *cls)
{
    int index = linked_entry(a, CONSTANT_Class, utf8_entry(a, name), 0);
    return bind_entry(a, (PoolBinding){.index = index, .metadata = cls});
}

static int class_entry(Assembler *a, Class *cls)
{
    return named_class_entry(a, cls->name->text, cls);
}

static int member_entry(Assembler *a, ConstantTag tag, int cls, const char *name, const char *descriptor)
{
    int name_index = utf8_entry(a, name);
    int name_and_type = linked_entry(a, CONSTANT_NameAndType, name_index, utf8_entry(a, descriptor));
    return linked_entry(a, tag, cls, name_and_type);
}

/* Every loader finds the same class in java.*, so such a class need not load until it is used. */
static Class *boot_class(Assembler *a, const char *name)
{
    if (text_starts_with(name, "java/") || a->thread->exception)
        return class_find_loaded(vm->boot_loader, symbol_of(name));
    return class_load_boot(a->thread, name);
}

/* ---- The class ---- */

Assembler assembler_begin_file(Thread *thread, int flags, const char *name, Class *super)
{
    Assembler a = {.thread = thread, .host = super, .flags = flags, .pool_count = 1};
    a.this_class = named_class_entry(&a, name, NULL);
    a.super_class = named_class_entry(&a, super->name->text, NULL);
    a.code_name = utf8_entry(&a, "Code");
    return a;
}

Assembler assembler_begin(Thread *thread, Class *host, const char *suffix)
{
    AUTO_FREE char *name = checked_format("%s%s", host->name->text, suffix);
    if (host->traits & TRAIT_HIDDEN)
        *strrchr(name, '+') = '_';
    Assembler a =
        assembler_begin_file(thread, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC, name, vm->known.object_class);
    a.host = host;
    a.stub = true;
    a.weak = host->keeper != host->loader;
    return a;
}

void assembler_free(Assembler *a)
{
    const PoolBinding *bindings = ITEMS(PoolBinding, a->bindings);
    for (size_t i = 0; i < ITEM_COUNT(PoolBinding, a->bindings); i++)
        if (bindings[i].object)
            handle_free(bindings[i].object);
    Buffer *buffers[] = {&a->pool, &a->bindings, &a->interfaces, &a->fields,    &a->methods,
                         &a->code, &a->handlers, &a->frames,     &a->exceptions};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}

void asm_add_interface(Assembler *a, Class *interface)
{
    put_u2(&a->interfaces, class_entry(a, interface));
    a->interface_count++;
}

static void put_member(Assembler *a, Buffer *out, int flags, const char *name, const char *descriptor)
{
    put_u2(out, flags);
    put_u2(out, utf8_entry(a, name));
    put_u2(out, utf8_entry(a, descriptor));
}

void asm_add_field(Assembler *a, int flags, const char *name, const char *descriptor)
{
    put_member(a, &a->fields, flags, name, descriptor);
    put_u2(&a->fields, 0); /* attributes_count */
    a->field_count++;
}

void asm_begin_method(Assembler *a, int flags, const char *name, const char *descriptor)
{
    put_member(a, &a->methods, flags, name, descriptor);
    a->code.size = a->handlers.size = a->frames.size = a->exceptions.size = 0;
    a->depth = a->max_stack = a->frame_count = 0;
    a->last_frame = -1;
    a->max_locals = descriptor_argument_slots(descriptor) + !(flags & ACC_STATIC);
    a->too_large |= a->max_locals > UINT8_MAX;
}

void asm_declare_exception(Assembler *a, const char *class_name)
{
    put_u2(&a->exceptions, named_class_entry(a, class_name, NULL));
}

/* An attribute that is a counted list. It is left out if that is empty. */
static void put_list_attribute(Assembler *a, const char *name, int count, const Buffer *items)
{
    if (!count)
        return;
    put_u2(&a->methods, utf8_entry(a, name));
    put_u4(&a->methods, (uint32_t)items->size + 2);
    put_counted(&a->methods, count, items);
}

static void put_code(Assembler *a)
{
    enum { CODE_OVERHEAD = 12, LIST_OVERHEAD = 8, HANDLER_SIZE = 8 };
    Buffer *out = &a->methods;
    size_t frames_size = a->frame_count ? LIST_OVERHEAD + a->frames.size : 0;
    a->too_large |= a->code.size > INT16_MAX;
    put_u2(out, a->code_name);
    put_u4(out, (uint32_t)(CODE_OVERHEAD + a->code.size + a->handlers.size + frames_size));
    put_u2(out, a->max_stack);
    put_u2(out, a->max_locals);
    put_u4(out, (uint32_t)a->code.size);
    buffer_append(out, a->code.data, a->code.size);
    put_counted(out, (int)a->handlers.size / HANDLER_SIZE, &a->handlers);
    put_u2(out, a->frame_count > 0); /* attributes_count */
    put_list_attribute(a, "StackMapTable", a->frame_count, &a->frames);
}

void asm_end_method(Assembler *a)
{
    put_u2(&a->methods, a->exceptions.size ? 2 : 1); /* attributes_count */
    put_code(a);
    put_list_attribute(a, "Exceptions", (int)ITEM_COUNT(uint16_t, a->exceptions), &a->exceptions);
    a->method_count++;
}

bool assembler_write(const Assembler *a, Buffer *out)
{
    if (a->thread->exception || a->too_large || a->pool_count > UINT16_MAX)
        return false;
    put_u4(out, 0xCAFEBABE);
    put_u4(out, JAVA_11);
    put_counted(out, a->pool_count, &a->pool);
    put_u2(out, a->flags);
    put_u2(out, a->this_class);
    put_u2(out, a->super_class);
    put_counted(out, a->interface_count, &a->interfaces);
    put_counted(out, a->field_count, &a->fields);
    put_counted(out, a->method_count, &a->methods);
    put_u2(out, 0); /* attributes_count */
    return true;
}

static void resolve_entry(Class *cls, const PoolBinding *binding)
{
    void *resolved = binding->metadata;
    if (binding->object) {
        resolved = loader_new_handle(cls->keeper, ref_decode(*binding->object));
    } else if (cls->pool.tags[binding->index] == CONSTANT_Class) {
        loader_depend_on(cls->keeper, resolved);
    } else if (binding->is_stored) {
        /* Reflection may set a final field, which bytecode outside its class may not. */
        Field *field = resolved = arena_copy(&cls->keeper->arena, resolved, sizeof *field);
        field->flags &= ~ACC_FINAL;
    }
    cls->pool.entries[binding->index].resolved = meta_encode(resolved);
}

Class *assembler_define(Assembler *a)
{
    Thread *thread = a->thread;
    AUTO_BUFFER file = {0};
    if (!assembler_write(a, &file))
        return NULL;
    /* This may collect, so it comes before the definition, whose objects have no roots yet. */
    Class *nest_host = a->stub ? NULL : class_nest_host(thread, a->host);
    if (thread->exception)
        return NULL;
    ClassDefinition definition = {
        .loader = a->host->loader,
        .bytes = (const uint8_t *)file.data,
        .size = file.size,
        .source = a->host->name->text,
        .protection_domain = class_protection_domain(a->host),
        .nest_host = nest_host,
        .hidden = true,
        .weak = a->weak,
        .trusted = true,
    };
    Class *cls = class_define(thread, &definition);
    if (!cls)
        return NULL;
    const PoolBinding *bindings = ITEMS(PoolBinding, a->bindings);
    for (size_t i = 0; i < ITEM_COUNT(PoolBinding, a->bindings); i++)
        resolve_entry(cls, &bindings[i]);
    for (uint32_t i = 0; a->stub && i < cls->method_count; i++)
        cls->methods[i].traits |= TRAIT_FORCE_INLINE | TRAIT_LAMBDA_FORM;
    if (a->stub)
        cls->traits |= TRAIT_ACCESSOR;
    Object *mirror = class_mirror(cls);
    ROOT(thread, mirror);
    return class_initialize(thread, cls) ? cls : NULL;
}

Method *assembler_define_target(Assembler *a)
{
    asm_end_method(a);
    Class *cls = assembler_define(a);
    if (!cls)
        return NULL;
    loader_depend_on(a->host->keeper, cls);
    return &cls->methods[0];
}

/* ---- Instructions ---- */

static void put_opcode(Assembler *a, int opcode, int stack_growth)
{
    put_u1(&a->code, opcode);
    a->depth += stack_growth;
    a->max_stack = MAX(a->max_stack, a->depth);
}

static void put_pool_instruction(Assembler *a, Opcode opcode, int index, int stack_growth)
{
    put_opcode(a, opcode, stack_growth);
    put_u2(&a->code, index);
}

void asm_op(Assembler *a, Opcode opcode)
{
    StackEffect effect = bytecode_stack_effect(&(Bytecode){.opcode = opcode}, NULL);
    put_opcode(a, opcode, effect.pushes - effect.pops);
}

/* Typed instructions come in the order int, long, float, double, reference. */
static Opcode typed(Opcode for_int, char type)
{
    return for_int + (type == 'J' ? 1 : type == 'F' ? 2 : type == 'D' ? 3 : type_is_reference(type) ? 4 : 0);
}

static void put_local_instruction(Assembler *a, Opcode opcode, int slot)
{
    if (slot > UINT8_MAX)
        put_u1(&a->code, BC_wide);
    asm_op(a, opcode);
    (slot > UINT8_MAX ? put_u2 : put_u1)(&a->code, slot);
}

void asm_load(Assembler *a, char type, int slot)
{
    put_local_instruction(a, typed(BC_iload, type), slot);
}

void asm_store(Assembler *a, char type, int slot)
{
    put_local_instruction(a, typed(BC_istore, type), slot);
}

int asm_new_local(Assembler *a, char type)
{
    a->max_locals += type_slots(type);
    return a->max_locals - type_slots(type);
}

void asm_load_parameters(Assembler *a, const char *descriptor, int slot)
{
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        asm_load(a, *type, slot);
        slot += type_slots(*type);
    }
}

void asm_return(Assembler *a, char type)
{
    asm_op(a, type == 'V' ? BC_return : typed(BC_ireturn, type));
}

void asm_discard(Assembler *a, char type)
{
    if (type != 'V')
        asm_op(a, type_slots(type) == 2 ? BC_pop2 : BC_pop);
}

static void put_number(Assembler *a, char type, Value value)
{
    int slots = type_slots(type);
    if (slots == 2) {
        put_u1(&a->pool, type == 'J' ? CONSTANT_Long : CONSTANT_Double);
        put_u4(&a->pool, (uint32_t)(value.j >> 32));
    } else {
        put_u1(&a->pool, type == 'F' ? CONSTANT_Float : CONSTANT_Integer);
    }
    put_u4(&a->pool, (uint32_t)value.j);
    put_pool_instruction(a, slots == 2 ? BC_ldc2_w : BC_ldc_w, a->pool_count, slots);
    a->pool_count += slots;
}

void asm_constant(Assembler *a, char type, Value value)
{
    if (type_is_reference(type) && !value.l) {
        asm_op(a, BC_aconst_null);
    } else if (type_is_reference(type)) {
        /* A String entry with any text will do, since the text is never read. */
        int index = linked_entry(a, CONSTANT_String, a->code_name, 0);
        put_pool_instruction(a, BC_ldc_w,
                             bind_entry(a, (PoolBinding){.index = index, .object = handle_new(value.l)}), 1);
    } else if (!strchr("JFD", type) && value.i == (int16_t)value.i) {
        asm_op(a, BC_sipush);
        put_u2(&a->code, value.i);
    } else {
        put_number(a, type, value);
    }
}

void asm_text(Assembler *a, const char *text)
{
    put_pool_instruction(a, BC_ldc_w, linked_entry(a, CONSTANT_String, utf8_entry(a, text), 0), 1);
}

void asm_type(Assembler *a, Opcode opcode, Class *cls)
{
    put_pool_instruction(a, opcode, class_entry(a, cls), opcode == BC_new || opcode == BC_ldc_w);
}

void asm_type_named(Assembler *a, Opcode opcode, const char *class_name)
{
    int index = class_name ? named_class_entry(a, class_name, boot_class(a, class_name)) : a->this_class;
    put_pool_instruction(a, opcode, index, opcode == BC_new || opcode == BC_ldc_w);
}

static void put_field_instruction(Assembler *a, Opcode opcode, int index, char type)
{
    int value = opcode == BC_getfield || opcode == BC_getstatic ? type_slots(type) : -type_slots(type);
    put_pool_instruction(a, opcode, index, value - (opcode == BC_getfield || opcode == BC_putfield));
}

void asm_field(Assembler *a, Field *field, bool store)
{
    const char *descriptor = field->descriptor->text;
    int index =
        member_entry(a, CONSTANT_Fieldref, class_entry(a, field->owner), field->name->text, descriptor);
    bind_entry(a, (PoolBinding){.index = index, .metadata = field, .is_stored = store});
    put_field_instruction(a, (field->flags & ACC_STATIC ? BC_getstatic : BC_getfield) + store, index,
                          *descriptor);
}

void asm_own_field(Assembler *a, Opcode opcode, const char *name, const char *descriptor)
{
    put_field_instruction(a, opcode, member_entry(a, CONSTANT_Fieldref, a->this_class, name, descriptor),
                          *descriptor);
}

static void put_invoke(Assembler *a, Opcode opcode, int index, const char *descriptor)
{
    int arguments = descriptor_argument_slots(descriptor) + (opcode != BC_invokestatic);
    put_pool_instruction(a, opcode, index, type_slots(descriptor_return_type(descriptor)) - arguments);
    if (opcode == BC_invokeinterface)
        put_u2(&a->code, arguments << 8);
}

void asm_invoke(Assembler *a, Opcode opcode, Class *cls, Method *method, const Symbol *descriptor)
{
    ConstantTag tag = class_is_interface(cls) ? CONSTANT_InterfaceMethodref : CONSTANT_Methodref;
    int index = member_entry(a, tag, class_entry(a, cls), method->name->text, descriptor->text);
    put_invoke(a, opcode, bind_entry(a, (PoolBinding){.index = index, .metadata = method}), descriptor->text);
}

void asm_call(Assembler *a, Class *cls, Method *method)
{
    if (method->flags & ACC_STATIC)
        asm_invoke(a, BC_invokestatic, method->owner, method, method->descriptor);
    else if ((method->flags & ACC_PRIVATE && !class_is_interface(cls)) || method->name == vm->init_name)
        asm_invoke(a, BC_invokespecial, method->owner, method, method->descriptor);
    else
        asm_invoke(a, class_is_interface(cls) ? BC_invokeinterface : BC_invokevirtual, cls, method,
                   method->descriptor);
}

void asm_call_named(Assembler *a, Opcode opcode, const char *class_name, const char *name,
                    const char *descriptor)
{
    Class *cls = class_name ? boot_class(a, class_name) : NULL;
    const Symbol *type = symbol_held_by(a->host->loader, descriptor, strlen(descriptor));
    Method *method = cls ? class_find_method(cls, symbol_of(name), type) : NULL;
    int class_index = class_name ? named_class_entry(a, class_name, cls) : a->this_class;
    int index = member_entry(a, CONSTANT_Methodref, class_index, name, descriptor);
    put_invoke(a, opcode, bind_entry(a, (PoolBinding){.index = index, .metadata = method}), descriptor);
}

/* ---- Control ---- */

void asm_jump(Assembler *a, Opcode opcode, AsmLabel *label)
{
    asm_op(a, opcode);
    put_u2(&a->code, label->last_jump);
    *label = (AsmLabel){(int)a->code.size - 2, a->depth};
}

void asm_place(Assembler *a, AsmLabel *label)
{
    if (label->last_jump)
        a->depth = label->depth;
    for (int at = label->last_jump; at && a->code.size <= INT16_MAX;) {
        int earlier = read_u2((const uint8_t *)a->code.data + at);
        write_u2(a->code.data + at, (int)a->code.size - (at - 1));
        at = earlier;
    }
}

void asm_require_instance(Assembler *a, int slot, Class *cls, AsmLabel *otherwise)
{
    asm_load(a, 'L', slot);
    asm_type(a, BC_instanceof, cls);
    asm_jump(a, BC_ifeq, otherwise);
}

int asm_switch(Assembler *a, int count)
{
    int at = (int)a->code.size;
    asm_op(a, BC_tableswitch);
    buffer_extend(&a->code, align_up(a->code.size, 4) - a->code.size + 8); /* Padding, default, low. */
    put_u4(&a->code, (uint32_t)count - 1);
    buffer_extend(&a->code, 4 * (size_t)count);
    return at;
}

void asm_place_case(Assembler *a, int switch_at, int n)
{
    size_t entry = align_up((size_t)switch_at + 1, 4) + (n < 0 ? 0 : 12 + 4 * (size_t)n);
    write_u2(a->code.data + entry + 2, (int)a->code.size - switch_at);
}

/* ---- Frames and handlers (JVMS 4.7.4, 4.7.3) ---- */

enum { SAME_LOCALS_1_STACK_ITEM_EXTENDED = 247, SAME_FRAME_EXTENDED = 251, ITEM_OBJECT = 7 };

static void put_frame(Assembler *a, int frame_type)
{
    put_u1(&a->frames, frame_type);
    put_u2(&a->frames, (int)a->code.size - a->last_frame - 1);
    a->last_frame = (int)a->code.size;
    a->frame_count++;
}

void asm_declare_frame(Assembler *a)
{
    put_frame(a, SAME_FRAME_EXTENDED);
}

void asm_begin_handler(Assembler *a)
{
    put_frame(a, SAME_LOCALS_1_STACK_ITEM_EXTENDED);
    put_u1(&a->frames, ITEM_OBJECT);
    put_u2(&a->frames, named_class_entry(a, JAVA_LANG(Throwable), NULL));
    a->depth = 1;
    a->max_stack = MAX(a->max_stack, a->depth);
}

void asm_catch(Assembler *a, int end, const char *class_name)
{
    put_u2(&a->handlers, 0);
    put_u2(&a->handlers, end);
    put_u2(&a->handlers, a->last_frame);
    put_u2(&a->handlers, named_class_entry(a, class_name, NULL));
}
