/* fusions.h: runs of operations that get one handler. */
PAIR(move, move)
