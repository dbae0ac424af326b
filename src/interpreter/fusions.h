/* fusions.h: runs of operations that get one handler. */
FUSION(move, move, none, none)
