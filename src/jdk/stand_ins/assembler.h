/* assembler.h: writing small hidden classes.
 *
 * What the VM links by itself becomes ordinary bytecode, so that it needs no C frame and the translator
 * can inline it. Such a class is trusted, and most of its constant pool is born resolved: it can use a
 * private method or a class that has no name, and ldc can give any object.
 *
 * Writing never collects, except that naming a class outside java.* may load it. The caller keeps
 * the classes that it mentions loaded until assembler_define returns.
 *
 * It can also write an ordinary class file, for the library to define. That is resolved and verified like
 * any other, so its code keeps the rules of access, declares its frames and loads no objects. */
#ifndef CJVM_JDK_ASSEMBLER_H
#define CJVM_JDK_ASSEMBLER_H

#include "cjvm/linkage.h"

typedef struct Assembler {
    Thread *thread;
    Class *host; /* Gives the class its name, loader and protection domain, and a lambda its nest. */
    bool weak;   /* It may be unloaded before its host. */
    bool stub;   /* Its methods are only steps in a call: always worth inlining, and never a caller. */
    Buffer pool, bindings, interfaces, fields, methods;
    int pool_count, interface_count, field_count, method_count;
    int flags, this_class, super_class, code_name;

    /* The method that is being written. */
    Buffer code, handlers, frames, exceptions;
    int depth, max_stack, max_locals;
    int frame_count, last_frame; /* The second is a bci, or -1. */
    bool too_large;
} Assembler;

/* A place further on in the code. Start one as {0}. */
typedef struct AsmLabel {
    int last_jump; /* The offset of its operand, which holds that of the jump before; or 0. */
    int depth;
} AsmLabel;

/* The class is named after its host, with the suffix. */
Assembler assembler_begin(Thread *thread, Class *host, const char *suffix);
/* For an ordinary class. The superclass is a bootstrap one. */
Assembler assembler_begin_file(Thread *thread, int flags, const char *name, Class *super);
void assembler_free(Assembler *a);
#define AUTO_ASSEMBLER __attribute__((cleanup(assembler_free))) Assembler

/* Appends the class file. False if the class is too large for one, or an exception is pending. */
bool assembler_write(const Assembler *a, Buffer *out);
/* Defines and initialises the class. NULL, with no exception, if it is too large for a class file. */
Class *assembler_define(Assembler *a);
/* Ends the one method of a class that serves a call site of its host, and defines the class. */
Method *assembler_define_target(Assembler *a);

void asm_add_interface(Assembler *a, Class *interface);
void asm_add_field(Assembler *a, int flags, const char *name, const char *descriptor);
void asm_begin_method(Assembler *a, int flags, const char *name, const char *descriptor);
void asm_declare_exception(Assembler *a, const char *class_name); /* For its `throws` clause. */
void asm_end_method(Assembler *a);

/* ---- Instructions. A `type` is the first letter of a descriptor. ---- */

void asm_op(Assembler *a, Opcode opcode); /* One that has no operands. */
void asm_load(Assembler *a, char type, int slot);
void asm_store(Assembler *a, char type, int slot);
int asm_new_local(Assembler *a, char type);
/* Loads the parameters of a method descriptor from the slots that start at `slot`. */
void asm_load_parameters(Assembler *a, const char *descriptor, int slot);
void asm_return(Assembler *a, char type);
void asm_discard(Assembler *a, char type);

void asm_constant(Assembler *a, char type, Value value);
void asm_text(Assembler *a, const char *text); /* A string, made when it is first needed. */

static inline void asm_int(Assembler *a, int32_t value)
{
    asm_constant(a, 'I', INT_VALUE(value));
}

static inline void asm_object(Assembler *a, Object *object)
{
    asm_constant(a, 'L', OBJECT_VALUE(object));
}

/* Where these take a class name, it is that of a bootstrap class, or NULL for the class itself. */
void asm_type(Assembler *a, Opcode opcode, Class *cls); /* new, anewarray, checkcast, instanceof, ldc_w */
void asm_type_named(Assembler *a, Opcode opcode, const char *class_name);
void asm_field(Assembler *a, Field *field, bool store);
void asm_own_field(Assembler *a, Opcode opcode, const char *name, const char *descriptor);
void asm_call_named(Assembler *a, Opcode opcode, const char *class_name, const char *name,
                    const char *descriptor);
/* The descriptor differs from the method's own only if that is signature polymorphic. */
void asm_invoke(Assembler *a, Opcode opcode, Class *cls, Method *method, const Symbol *descriptor);
/* Calls a method that was found in `cls`, selecting by the receiver if it can be overridden. */
void asm_call(Assembler *a, Class *cls, Method *method);

void asm_jump(Assembler *a, Opcode opcode, AsmLabel *label);
void asm_place(Assembler *a, AsmLabel *label);
/* Jumps unless that local holds an instance of `cls`. */
void asm_require_instance(Assembler *a, int slot, Class *cls, AsmLabel *otherwise);
/* A tableswitch on 0 to count - 1, and the places of its cases. The case -1 is the default. */
int asm_switch(Assembler *a, int count);
void asm_place_case(Assembler *a, int switch_at, int n);

/* Declares the frame here: the locals that the method started with, and an empty stack. */
void asm_declare_frame(Assembler *a);
/* Starts a handler, with those locals too. Then asm_catch sends it that class from the code before `end`. */
void asm_begin_handler(Assembler *a);
void asm_catch(Assembler *a, int end, const char *class_name);

/* ---- conversions.c: converting the value on top of the stack ---- */

void asm_widen(Assembler *a, char from, char to);
void asm_box(Assembler *a, char type);
void asm_unbox(Assembler *a, const char *class_name, char type); /* By intValue() or its like. */
void asm_cast(Assembler *a, Class *cls);                         /* Fails as Class.cast does. */

#endif
