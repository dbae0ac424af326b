/* stack_walk.c: reading frames through the side tables of their code (see runtime/code.h). */
#include "life.h"

/* Stops at the innermost activation of walk->frame, or of the first Java frame below it. */
static void settle(StackWalk *walk)
{
    while (walk->frame != walk->bottom && !walk->frame->code)
        walk->pc = walk->frame++->return_pc;
    if (walk->frame == walk->bottom) {
        walk->method = NULL;
        return;
    }
    const Code *code = walk->frame->code;
    const Site *site = code_site(code, walk->pc);
    walk->scope = site->scope;
    walk->bci = site->bci;
    walk->method = site->scope ? code->scopes[site->scope].method : code->method;
}

StackWalk stack_walk_frames(const Frame *top, const Frame *bottom, const Instruction *pc)
{
    StackWalk walk = {.frame = top, .bottom = bottom, .pc = pc};
    settle(&walk);
    return walk;
}

StackWalk stack_walk_start(const Thread *thread)
{
    return stack_walk_frames(thread->frames.top, thread->frames.bottom, thread->pc);
}

void stack_walk_next(StackWalk *walk)
{
    if (walk->scope == 0) {
        walk->pc = walk->frame++->return_pc;
        settle(walk);
        return;
    }
    const Scope *scopes = walk->frame->code->scopes;
    walk->bci = scopes[walk->scope].caller_bci;
    walk->scope = scopes[walk->scope].caller;
    walk->method = scopes[walk->scope].method;
}
