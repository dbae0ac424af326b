/* builtin.h: the short name, within this room, of what built-ins are written with. */
#include "cjvm/natives/builtin.h"
