/* strands.c: the threads that are being followed, and the notes of what the VM does for them. */
#include "follow.h"

#include "cjvm/thread/inspection.h"

enum { MOST_NOTES = 40 };

static Strand *first_strand;

Strand *strands_first(void)
{
    return first_strand;
}

Strand *strand_if_any(const Thread *thread)
{
    const Identity *identity =
        thread && thread->current ? identity_if_any(ref_encode(thread->current)) : NULL;
    return identity ? identity->strand : NULL;
}

bool strand_update_name(Identity *identity)
{
    Strand *strand = identity->strand;
    const Object *name = jdk_thread_name(identity_object(identity));
    AUTO_FREE char *former = strand->name;
    strand->name =
        name && string_length(name) ? string_to_utf8(name) : checked_format("Thread@%u", strand->number);
    return !former || strcmp(former, strand->name) != 0;
}

Strand *strand_begin(const Thread *thread)
{
    Identity *identity = identity_of(thread->current);
    Strand *strand = identity->strand = checked_calloc(1, sizeof *strand);
    *strand = (Strand){.number = identity->number, .next = first_strand};
    strand_update_name(identity);
    strand->id = thread_object_id(thread->current);
    strand->stack_size = frame_stack_size(&thread->frames);
    if (first_strand)
        first_strand->previous = strand;
    return first_strand = strand;
}

void strand_end(Identity *identity)
{
    Strand *strand = identity->strand;
    *(strand->previous ? &strand->previous->next : &first_strand) = strand->next;
    if (strand->next)
        strand->next->previous = strand->previous;
    for (size_t i = 0; i < strand_depth(strand); i++)
        free(strand_frame(strand, i)->cells);
    buffer_free(&strand->frames);
    buffer_free(&strand->notes);
    buffer_free(&strand->locks.held);
    free(strand->name);
    free(strand);
    identity->strand = NULL;
}

/* ---- Notes. Each ends with a NUL, since a name in one may have a line break. ---- */

void strand_add_note(Strand *strand, const char *text)
{
    if (strand->note_count > MOST_NOTES)
        return;
    if (strand->note_count++ == MOST_NOTES)
        text = "and more";
    buffer_append(&strand->notes, text, strlen(text) + 1);
}

const char *strand_next_note(const Strand *strand, size_t *cursor)
{
    if (*cursor == strand->notes.size)
        return NULL;
    const char *note = strand->notes.data + *cursor;
    *cursor += strlen(note) + 1;
    return note;
}
