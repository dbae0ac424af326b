/* fuzzer.h: what libFuzzer calls. See docs/verifier.md. */
#ifndef CJVM_FUZZER_H
#define CJVM_FUZZER_H

#include "cjvm/base.h"

EXPORT int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fatal("%s:%d: %s", __FILE__, __LINE__, #condition))

#endif
