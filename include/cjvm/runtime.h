/* runtime.h: the data that all parts share.
 *
 * Two rules hold everywhere.
 *
 * 1. A function that takes a Thread may collect, which moves objects, unless it says otherwise.
 *    It roots its own arguments. The caller roots what it needs afterwards (see ROOT).
 * 2. A Java error is a pending exception: the function sets thread->exception and returns NULL,
 *    false or a zero Value.
 *
 * A pthread mutex is a leaf: nothing that may collect runs while one is held. */
#ifndef CJVM_RUNTIME_H
#define CJVM_RUNTIME_H

#include "cjvm/base.h"
#include "cjvm/runtime/class.h"
#include "cjvm/runtime/code.h"
#include "cjvm/runtime/object.h"
#include "cjvm/runtime/thread.h"
#include "cjvm/runtime/upcalls.h"
#include "cjvm/runtime/vm.h"

#endif
