/* joining.h: the recipe that a string concatenation follows.
 *
 * String.joinPieces is a hidden native method with many descriptors. Its first argument is the MetaWord of a
 * Recipe, and the rest are the values to join. */
#ifndef CJVM_INTRINSICS_JOINING_H
#define CJVM_INTRINSICS_JOINING_H

#include "text.h"

typedef struct Piece {
    Text text;     /* If it is constant. */
    char type;     /* Of an argument: L for a String, I, J, C or Z. 0 for a constant. */
    uint16_t slot; /* Of an argument. */
} Piece;

typedef struct Recipe {
    const Piece *pieces;
    uint32_t count; /* At least 1. */
} Recipe;

Intrinsic intrinsic_join_pieces;

#endif
