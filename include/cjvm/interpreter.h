/* interpreter.h: running bytecode. Calls from C are in runtime/upcalls.h. */
#ifndef CJVM_INTERPRETER_H
#define CJVM_INTERPRETER_H

#include "cjvm/runtime.h"

/* ---- Translating ---- */

/* Makes vm->untranslated. Comes before the first class is loaded. */
void interpreter_prepare(void);

/* Appends its instructions, beside the bytecodes that they came from. No thread may be running it. */
void code_print(Buffer *out, const Code *code);

/* ---- Taking code back ---- */

/* For a thread that has thawed frames: those whose code was taken back meanwhile leave it. Does not collect.
 */
void thread_catch_up(Thread *thread);

/* For -XX:TakeBackStress: from now on, every so many collections take back the code of every frame. */
void take_back_under_stress(void);

/* For a static final field that may change after all, as through Unsafe: no code takes it for a constant
 * from now on. Does nothing to any other field. */
void field_make_unstable(Thread *thread, Field *field);

/* ---- Calling ---- */

/* call_method after selection by the receiver, which is checked for null. */
Value call_virtual(Thread *thread, Method *resolved, const Value *arguments);

/* For a built-in: when it returns, `method` starts in its frame and on its arguments. Does not collect
 * unless it throws. */
void native_frame_become(Thread *thread, Method *method);

/* The CodeWriter for class_cache_save. */
bool method_write_for_cache(Method *method, Bytes earlier, Buffer *out);

/* ---- Making objects ---- */

/* An instance as the `new` bytecode makes it: the class is checked and initialised. */
Object *instance_new(Thread *thread, Class *cls);

/* Arrays of arrays, as multianewarray makes them. No length is negative. */
Object *multi_array_new(Thread *thread, Class *cls, const Slot *lengths, int dimensions);

const char *wrapper_name(char type); /* "java/lang/Integer" for 'I'. */
/* Boxes a primitive in a new wrapper. */
Object *value_box(Thread *thread, char type, Value value);
/* The letter of the primitive that an object wraps, with its value; 0 if it is null or no wrapper. */
char value_unbox(const Object *box, Value *value);

/* ---- Dynamic linking (JVMS 5.4.3.5, 5.4.3.6) ---- */

/* What an invokedynamic, or a call of a signature polymorphic method, turns into: a plain call of
 * `target` on the site's arguments, and then the appendix if there is one. */
typedef struct CallSite {
    Method *target;  /* Its class is initialised. */
    Handle appendix; /* Or NULL. */
} CallSite;

/* Links the bytecode at bci once, however many threads ask. With a NULL thread it only looks.
 * `arguments` are those of the call that is about to be made. */
const CallSite *call_site_link(Thread *thread, Method *caller, int bci, const Slot *arguments);

#endif
