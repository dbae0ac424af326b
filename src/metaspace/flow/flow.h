/* flow.h: forward data flow over a method's bytecode, to a fixed point (JVMS 4.10.2.2).
 *
 * The engine knows branches and exception edges. Its client says what the items in a frame mean:
 * types for the verifier, and bits for reference maps. */
#ifndef CJVM_METASPACE_FLOW_H
#define CJVM_METASPACE_FLOW_H

#include "cjvm/classfile/bytecode.h"
#include "cjvm/metaspace/coverage.h"
#include "row.h"

/* What is known of a frame at the instruction in hand. Stack items above `depth` are zero. */
typedef struct AbstractFrame {
    Row locals, stack;
    int depth;
    bool constructing; /* `this` may be uninitialised: the specification's flagThisUninit. */
} AbstractFrame;

typedef struct SavedFrame {
    SavedRow locals, stack;
    uint16_t depth;
    bool constructing;
    bool present;
} SavedFrame;

void abstract_frame_reset(AbstractFrame *frame, int local_items, int stack_items);
void abstract_frame_free(AbstractFrame *frame);
SavedFrame abstract_frame_save(AbstractFrame *frame);
void abstract_frame_restore(AbstractFrame *frame, const SavedFrame *saved);

/* Each function is given Flow.client. To give up, it sets Flow.stopped. */
typedef struct FlowRules {
    void (*execute)(void *client, const Bytecode *bytecode);
    void (*push_exception)(void *client, const ExceptionHandler *handler); /* On an empty stack. */
    RowCombiner *merge_local, *merge_operand;
    /* Code that breaks the rules of flow itself. NULL if the method is known to be valid. */
    void (*refuse)(void *client, const char *why);
} FlowRules;

typedef struct Flow {
    const FlowRules *rules;
    void *client;
    const Method *method;
    AbstractFrame *frame; /* To start with, the frame on entry. */
    bool stopped;

    /* The result: for each bci that starts a reachable block, the frame before it. Blocks are short. */
    SavedFrame *frames;

    /* The engine's own. After the bcis, `frames` and `pending` have a place for each handler zone. */
    uint8_t *starts_block;
    uint64_t *pending;
    Coverage coverage;
} Flow;

/* The method has no jsr or ret, and its instructions, targets and handler ranges are well formed. */
void flow_run(Flow *flow);
void flow_free(Flow *flow);

/* Tells the flow, in the middle of `execute`, that handlers may see the locals as they now are. */
void flow_reach_handlers(Flow *flow, int bci);

#endif
