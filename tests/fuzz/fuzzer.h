/* fuzzer.h: what libFuzzer calls. See docs/verifier.md. */
#ifndef CJVM_FUZZER_H
#define CJVM_FUZZER_H

#include "cjvm/boot.h"

EXPORT int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fatal("%s:%d: %s", __FILE__, __LINE__, #condition))

static inline Thread *fuzzer_boot(void)
{
    static Command command;
    command_init(&command);
    REQUIRE(command_add_option(&command, "-Xrs") && command_add_option(&command, "-Xshare:off") &&
            command_add_option(&command, "-XX:-UseClassCache") && command_add_option(&command, "-Xmx256m") &&
            command_finish(&command) && jdk_find(&command, NULL));
    Thread *thread = vm_create(&command);
    REQUIRE(thread);
    return thread;
}

#endif
