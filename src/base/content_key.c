/* content_key.c: names for bytes, and for this build of the VM. */
#include "cjvm/base.h"

#include <link.h>

#define XXH_INLINE_ALL /* So there is no library to load. */
#include <xxhash.h>

ContentKey content_key(const void *bytes, size_t size, uint64_t seed)
{
    XXH128_hash_t hash = XXH3_128bits_withSeed(size ? bytes : "", size, seed);
    return (ContentKey){hash.low64, hash.high64};
}

extern INTERNAL const char __ehdr_start[]; /* The linker's name for this library's own header. */

ContentKey content_key_of_build(void)
{
    const char *start = __ehdr_start;
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)start;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(start + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++) {
        for (size_t at = 0; segments[i].p_type == PT_NOTE && at < segments[i].p_filesz;) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(start + segments[i].p_offset + at);
            const char *contents = (const char *)(note + 1) + align_up(note->n_namesz, 4);
            if (note->n_type == NT_GNU_BUILD_ID)
                return content_key(contents, note->n_descsz, 0);
            at += sizeof *note + align_up(note->n_namesz, 4) + align_up(note->n_descsz, 4);
        }
    }
    fatal("the VM was linked without a build id");
}
