/* jimage_fuzzer.c: any bytes as lib/modules. */
#include "cjvm/classfile/archive.h"
#include "fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"/m/p/C.class", "/m/C", ""};
    Jimage image;
    if (jimage_parse(&image, data, size))
        return 0;
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        AUTO_RESOURCE resource = {0};
        AUTO_BUFFER copy = {0};
        if (jimage_read(&image, names[n], &resource) == READ_OK)
            buffer_append(&copy, resource.bytes, resource.size); /* Every byte must be there to read. */
    }
    return 0;
}
