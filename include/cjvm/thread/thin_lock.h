/* thin_lock.h: entering and leaving a monitor that no other thread wants. */
#ifndef CJVM_THREAD_THIN_LOCK_H
#define CJVM_THREAD_THIN_LOCK_H

#include "cjvm/runtime.h"

/* Push and pop a LockRecord. Neither collects; on false nothing has changed. */
bool thin_lock_enter(Thread *thread, Object *object, Ref ref, uint32_t depth);
bool thin_lock_exit(Thread *thread, Object *object, Ref ref, uint32_t depth);

#endif
