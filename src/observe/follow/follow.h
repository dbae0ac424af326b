/* follow.h: following a program from step to step, for -Xtrace and -Xrecord.
 *
 * A thread stops before each bytecode of a watched method. There its real frames are compared with a
 * shadow of what they were at its last stop, and the difference is an ObservedStep. Nothing is worked out
 * from what a bytecode should do, so what is shown is what happened.
 *
 * One lock covers all that is here. Its holder never waits for a safepoint, so at one it is free. */
#ifndef CJVM_OBSERVE_FOLLOW_H
#define CJVM_OBSERVE_FOLLOW_H

#include "../observer.h"

/* ---- notes.c: what is known of classes and methods. Notes are never freed. ---- */

typedef struct SourceFile {
    char *name;
    Buffer text;
    Buffer lines; /* The offset of each, as a size_t, and then that of the end. */
    time_t modified;
    uint32_t number; /* The recording's, or 0. */
} SourceFile;

typedef struct ClassNotes {
    const Class *cls; /* NULL once it is unloaded. */
    char *name;       /* As print_class has it. */
    char *origin;     /* Where it was loaded from, or NULL. */
    struct MethodNotes *methods;
    bool is_shown; /* It is the program's, or has a watched method that has run. */
    bool source_sought;
    SourceFile *source;
    struct RecordedClass *recorded;
} ClassNotes;

/* They are about one version of a method's code. All the versions of a class share its ClassNotes. */
typedef struct MethodNotes {
    const Method *method; /* NULL once it is unloaded, or its version is freed. */
    ClassNotes *owner;
    struct MethodNotes *next;
    char *name; /* As print_method has it. */
    bool is_watched;
    uint32_t version; /* As Class.version. */
    SlotTypes *types;
    struct SlotLayout **layouts; /* For each bci, once it is known. */
    uint32_t layout_count;
    uint32_t number; /* The recording's, or 0. */
} MethodNotes;

/* The slots in use at a bci, with the letters of slot_types_at. */
typedef struct SlotLayout {
    int count;
    char letters[];
} SlotLayout;

void watch_methods(const char *list);         /* The list is as for method_patterns_add. */
bool method_is_watched(const Method *method); /* Needs no lock. */
ClassNotes *class_notes(const Class *cls);
ClassNotes *class_notes_if_any(const Class *cls);
void class_notes_forget(const Class *cls);
MethodNotes *method_notes(const Method *method);
/* After a redefinition: the notes of the class's methods go with their bytecode, to its old version. */
void method_notes_set_aside(const Class *cls);
/* After a collection, which frees old versions without an event. */
void method_notes_forget_freed(void);
/* Good until the next call. */
const SlotLayout *method_layout(MethodNotes *notes, int bci);

/* ---- sources.c ---- */

SourceFile *class_source(ClassNotes *notes); /* NULL if it cannot be found. */
/* Whether the source has been written since the class's file was, so that their lines may not agree. */
bool class_source_is_newer(ClassNotes *notes);
/* A line, counted from 1, without its indentation and its end. Its data is NULL if there is none. */
Bytes source_line(const SourceFile *source, int line);

/* ---- identities.c: numbers for objects, which stay the same as the objects move ---- */

typedef struct Identity {
    uint32_t number;
    Handle handle; /* Weak. */
    ClassNotes *cls;
    struct Strand *strand; /* For a java.lang.Thread. */
    struct RecordedObject *recorded;
} Identity;

Identity *identity_of(const Object *object);
Identity *identity_if_any(Ref ref);
Identity *identity_by_number(uint32_t number); /* NULL if it has died. */
Identity *identities_next(uint32_t *cursor);
/* After a collection: follows the moves, and appends an Identity * for each object that has died. */
void identities_update(Buffer *dead);
void identity_free(Identity *identity);

static inline Object *identity_object(const Identity *identity)
{
    return ref_decode(*identity->handle);
}

/* ---- values.c ---- */

/* A slot, a field or an element. The type is a descriptor letter or one of slot_types_at's. */
typedef struct Cell {
    char type;
    bool changed;
    Value value; /* For a reference, j is the object's number or 0. */
} Cell;

Cell cell_of(char type, Value value);
void print_integer(Buffer *out, int64_t number);
void print_number(Buffer *out, Cell cell); /* "7", "1.5" */
void print_cell(Buffer *out, Cell cell);   /* "int 7", "null", "Person@3", "String@4 \"Ann\"" */
/* Appends up to `limit` UTF-16 units that stand for an object: a string's, a thread's name, an exception's
 * message and so on. False if it has none. */
bool object_text(Buffer *units, const Object *object, size_t limit);
/* Appends what a resolved constant pool entry leads to. Returns the number of its object, or 0. */
uint32_t print_resolution(Buffer *out, const Class *cls, int index);

/* ---- strands.c ---- */

/* The shadow of a frame. */
typedef struct Activation {
    MethodNotes *notes;
    uint32_t depth;
    uint32_t bytes; /* Of the frame stack, up to its end. */
    int bci;
    bool is_shown;     /* It is watched, or is a native method that a watched one has called. */
    bool is_unwinding; /* An exception has reached it, and its operands are gone. */
    bool is_leaving;   /* It was about to return. */
    bool has_dropped;  /* A slot has lost a reference since it was last read. */
    int count;
    Cell *cells; /* Only if it is shown. */
} Activation;

typedef enum Stop {
    STOP_BYTECODE,  /* Before a bytecode of a watched method. */
    STOP_NATIVE,    /* At the start of a native method that is shown. */
    STOP_UNWINDING, /* An exception has reached a frame that is shown. */
    STOP_OUTSIDE,   /* A shown frame has ended, and other code runs. */
    STOP_ENTERING,  /* A watched method has its frame, but another thread has its monitor. */
} Stop;

/* The values are the recording's letters. */
typedef enum Waiting {
    NOT_WAITING = 0,
    WAITING_TO_ENTER = 'B',
    WAITING_FOR_NOTICE = 'W', /* In Object.wait. */
    WAITING_PARKED = 'P',
    WAITING_PARKED_AWHILE = 'T', /* With a timeout. */
} Waiting;

typedef struct Locks {
    Buffer held; /* The numbers of the objects whose monitors it holds, each a uint32_t. */
    Waiting waiting;
    uint32_t awaited; /* The number of that monitor's object, or of the blocker that it has parked for. */
} Locks;

/* The shadow of a java.lang.Thread, which may be a virtual one. */
typedef struct Strand {
    uint32_t number; /* Its object's. */
    int64_t id;      /* As Thread.getId gives it. */
    char *name;
    size_t stack_size;
    Buffer frames; /* Activations, from the oldest. Empty unless one of them is shown. */
    Stop stop;
    uint32_t exception; /* The number of the one that was in flight then, or 0. */
    Buffer notes;       /* What the VM has done for it since that stop. */
    int note_count;
    bool has_stopped_early;         /* It was preempted, and its stop came before the bytecode's event. */
    Locks locks;                    /* Only for a recording. */
    MethodNotes *native;            /* One that the library has called, while it is in it. */
    MethodNotes *recorded_native;   /* What the recording says of that. */
    struct Strand *previous, *next; /* Among those that have frames. */
} Strand;

typedef struct ObservedStep {
    Strand *strand;
    const Activation *ran; /* The frame whose bytecode has run since the last stop, or NULL. */
    int ran_bci;
    const Activation *popped; /* From the oldest. */
    size_t popped_count;
    size_t kept;   /* The frames before this one were there at the last stop. */
    size_t anchor; /* Of those, the one before this has been read again; or it is 0. */
    bool has_new_locks;
    int handler; /* The row of the exception table that has just caught one, or -1. */
} ObservedStep;

Strand *strands_first(void);
/* The strand that a thread runs now. NULL if that has no frames, or there is no thread. */
Strand *strand_if_any(const Thread *thread);
Strand *strand_begin(const Thread *thread);
void strand_end(Identity *identity);
bool strand_update_name(Identity *identity); /* Returns whether the thread has a new one. */
void strand_add_note(Strand *strand, const char *text);
/* NULL after the last. *cursor starts at 0. */
const char *strand_next_note(const Strand *strand, size_t *cursor);

static inline size_t strand_depth(const Strand *strand)
{
    return ITEM_COUNT(Activation, strand->frames);
}

static inline Activation *strand_frame(const Strand *strand, size_t index)
{
    return &ITEMS(Activation, strand->frames)[index];
}

static inline Activation *strand_top(const Strand *strand)
{
    return strand->frames.size ? strand_frame(strand, strand_depth(strand) - 1) : NULL;
}

static inline int local_count(const Method *method)
{
    return method->bytecode ? method->max_locals : method->argument_slots;
}

/* ---- follow.c ---- */

char *follow_start(void); /* NULL, or a malloc'd message. */
/* Whether a bytecode must have its event even while its thread is quiet. */
bool follow_needs(const Method *method, int bci);
/* Returns whether the thread's next bytecode must have its event, whatever it is. */
bool follow_bytecode(const Event *event);

/* ---- shadow.c ---- */

/* Brings a strand's frames up to date with those of the thread that runs it, and fills in the step. */
void shadow_update(const Thread *thread, Stop stop, ObservedStep *step);
/* Whether the thread's top frame is one that is shown. */
bool top_frame_is_shown(const Thread *thread);
/* Whether the strand's top frame has ended. */
bool shadow_top_is_gone(const Thread *thread, const Strand *strand);

/* ---- locks.c ---- */

/* Brings strand->locks up to date, and returns whether they have changed. `awaited` may be NULL. */
bool locks_update(Strand *strand, const Thread *thread, Waiting waiting, const Object *awaited);
/* How a thread that enters a method is about to wait, if the method parks it. `arguments` may be NULL. */
Waiting method_parks(const Method *method, const Slot *arguments);
const Object *park_blocker(const Thread *thread);

/* ---- trace.c ---- */

void trace_start(void);
void trace_step(const ObservedStep *step);
void trace_collection(const Collection *collection);
void trace_end(void);

/* ---- stores.c ---- */

bool bytecode_stores(const Method *method, int bci); /* Into a field or an element. */
/* Notes the target of the store that an EVENT_BYTECODE announces. Returns whether store_end must follow it at
 * once. */
bool store_begin(const Event *event);
void store_end(Observer *observer);
/* The native method of the top frame may have written to any of its arguments. */
void store_by_native(const Thread *thread, const Method *method);

/* ---- record*.c ---- */

char *record_start(const char *path); /* NULL, or a malloc'd message. */
void record_step(const ObservedStep *step);
void record_collection(const Collection *collection, Buffer dead);
void record_native_call(const Method *method, const Slot *arguments);
/* The strand's locks have changed. If it has begun to wait, that is a step of its own. */
void record_locks(const Strand *strand);
/* Under a seed: the strand has lost its turn, for a reason that is a literal. */
void record_switch(const Strand *strand, const char *reason);
void record_race(const Event *event);
void record_uncaught(const Event *event);
void record_standstill(void);                      /* No thread can go on, and the end will follow. */
void record_end(const Thread *thread, int status); /* The status is that of EVENT_VM_EXITING. */
/* After a step: whether record_survey is wanted, which needs a safepoint. */
bool record_needs_survey(void);
void record_survey(void);
/* A class that is shown has been met, or has a new state; or one of its entries has been resolved. */
void record_class_state(ClassNotes *notes);
void record_resolution(ClassNotes *notes, int index);
void record_class_unloaded(ClassNotes *notes);

#endif
