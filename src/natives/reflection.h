/* reflection.h: the short name of this header within the room. */
#include "cjvm/natives/reflection.h"
