/* methods.h: every intrinsic. A row that names no method of the running JDK is simply never used.
 *
 *     FUNCTION(class, name, descriptor, f)          runs intrinsic_f
 *     ONE_INSTRUCTION(class, name, descriptor, i)   is that instruction; `nop` gives the argument back
 */
ONE_INSTRUCTION("java/lang/Object", "getClass", "()Ljava/lang/Class;", get_class)
ONE_INSTRUCTION("java/lang/String", "length", "()I", string_length)
ONE_INSTRUCTION("java/lang/String", "charAt", "(I)C", string_char_at)
ONE_INSTRUCTION("java/util/Objects", "checkIndex", "(II)I", check_index)
ONE_INSTRUCTION("java/lang/Math", "sqrt", "(D)D", square_root)
ONE_INSTRUCTION("java/lang/StrictMath", "sqrt", "(D)D", square_root)
ONE_INSTRUCTION("java/lang/Math", "abs", "(D)D", absolute_double)
ONE_INSTRUCTION("java/lang/Math", "min", "(II)I", minimum)
ONE_INSTRUCTION("java/lang/Math", "max", "(II)I", maximum)
ONE_INSTRUCTION("java/lang/Integer", "rotateLeft", "(II)I", rotate_left)
ONE_INSTRUCTION("java/lang/Long", "rotateLeft", "(JI)J", rotate_left_wide)
ONE_INSTRUCTION("java/lang/Float", "floatToRawIntBits", "(F)I", nop)
ONE_INSTRUCTION("java/lang/Float", "intBitsToFloat", "(I)F", nop)
ONE_INSTRUCTION("java/lang/Double", "doubleToRawLongBits", "(D)J", nop)
ONE_INSTRUCTION("java/lang/Double", "longBitsToDouble", "(J)D", nop)
