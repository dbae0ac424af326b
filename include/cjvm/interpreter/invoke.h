/* invoke.h: another name for linkage.h. */
#include "cjvm/linkage.h"
