/* methods.h: every intrinsic. A row that names no method of the running JDK is simply never used.
 * An empty descriptor matches any.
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

/* strings.c */
FUNCTION("java/lang/String", "joinPieces", "", join_pieces)
FUNCTION("java/lang/String", "equals", "(Ljava/lang/Object;)Z", string_equals)
FUNCTION("java/lang/String", "hashCode", "()I", string_hash_code)
FUNCTION("java/lang/String", "compareTo", "(Ljava/lang/String;)I", string_compare_to)
FUNCTION("java/lang/String", "startsWith", "(Ljava/lang/String;I)Z", string_starts_with)
FUNCTION("java/lang/String", "indexOf", "(I)I", string_index_of_char)
FUNCTION("java/lang/String", "indexOf", "(II)I", string_index_of_char_from)
FUNCTION("java/lang/String", "lastIndexOf", "(II)I", string_last_index_of_char_from)
FUNCTION("java/lang/String", "indexOf", "(Ljava/lang/String;)I", string_index_of)
FUNCTION("java/lang/String", "indexOf", "(Ljava/lang/String;I)I", string_index_of_from)
FUNCTION("java/lang/String", "substring", "(II)Ljava/lang/String;", string_substring)
FUNCTION("java/lang/String", "concat", "(Ljava/lang/String;)Ljava/lang/String;", string_concat)
FUNCTION("java/lang/String", "replace", "(CC)Ljava/lang/String;", string_replace_char)
FUNCTION("java/lang/String", "getChars", "(II[CI)V", string_get_chars)
FUNCTION("java/lang/Integer", "toString", "(I)Ljava/lang/String;", int_to_string)
FUNCTION("java/lang/Long", "toString", "(J)Ljava/lang/String;", long_to_string)

/* builders.c */
FUNCTION("java/lang/AbstractStringBuilder", "append", "(Ljava/lang/String;)Ljava/lang/AbstractStringBuilder;",
         append_string)
FUNCTION("java/lang/AbstractStringBuilder", "append", "(C)Ljava/lang/AbstractStringBuilder;", append_char)
FUNCTION("java/lang/AbstractStringBuilder", "append", "(I)Ljava/lang/AbstractStringBuilder;", append_int)
FUNCTION("java/lang/AbstractStringBuilder", "append", "(J)Ljava/lang/AbstractStringBuilder;", append_long)
FUNCTION("java/lang/StringBuilder", "append", "(Ljava/lang/String;)Ljava/lang/StringBuilder;", append_string)
FUNCTION("java/lang/StringBuilder", "append", "(C)Ljava/lang/StringBuilder;", append_char)
FUNCTION("java/lang/StringBuilder", "append", "(I)Ljava/lang/StringBuilder;", append_int)
FUNCTION("java/lang/StringBuilder", "append", "(J)Ljava/lang/StringBuilder;", append_long)
FUNCTION("java/lang/StringBuilder", "toString", "()Ljava/lang/String;", builder_to_string)
FUNCTION("java/lang/AbstractStringBuilder", "charAt", "(I)C", builder_char_at)

/* coding.c */
FUNCTION("java/lang/StringCoding", "countPositives", "([BII)I", count_positives)
FUNCTION("java/lang/StringCoding", "hasNegatives", "([BII)Z", has_negatives)
FUNCTION("java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)I", encode_ascii)
FUNCTION("java/lang/StringCoding", "implEncodeISOArray", "([BI[BII)I", encode_latin1)
FUNCTION("sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", encode_latin1)
FUNCTION("java/lang/String", "decodeASCII", "([BI[CII)I", decode_ascii)
FUNCTION("java/lang/StringLatin1", "inflate", "([BI[BII)V", inflate)
FUNCTION("java/lang/StringUTF16", "compress", "([BI[BII)I", compress)
FUNCTION("java/lang/StringLatin1", "inflate", "([BI[CII)V", inflate)
FUNCTION("java/lang/StringUTF16", "compress", "([CI[BII)I", compress)
FUNCTION("java/lang/StringUTF16", "getChar", "([BI)C", utf16_get_char)
FUNCTION("java/lang/StringUTF16", "putChar", "([BII)V", utf16_put_char)

/* arrays.c */
FUNCTION("java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", arraycopy)
FUNCTION("java/lang/Object", "clone", "()Ljava/lang/Object;", clone)
FUNCTION("java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", new_array)
FUNCTION("java/lang/reflect/Array", "getLength", "(Ljava/lang/Object;)I", array_length)
FUNCTION("jdk/internal/util/ArraysSupport", "vectorizedMismatch",
         "(Ljava/lang/Object;JLjava/lang/Object;JII)I", mismatch)
#define FOR_ARRAYS_OF(type) \
    FUNCTION("java/util/Arrays", "copyOf", "([" type "I)[" type, copy_of) \
    FUNCTION("java/util/Arrays", "copyOfRange", "([" type "II)[" type, copy_of_range) \
    FUNCTION("java/util/Arrays", "fill", "([" type type ")V", fill) \
    FUNCTION("java/util/Arrays", "fill", "([" type "II" type ")V", fill_range)
FOR_ARRAYS_OF("Z")
FOR_ARRAYS_OF("B")
FOR_ARRAYS_OF("C")
FOR_ARRAYS_OF("S")
FOR_ARRAYS_OF("I")
FOR_ARRAYS_OF("J")
FOR_ARRAYS_OF("F")
FOR_ARRAYS_OF("D")
FOR_ARRAYS_OF("Ljava/lang/Object;")
#undef FOR_ARRAYS_OF
FUNCTION("java/util/Arrays", "equals", "([B[B)Z", arrays_equal)
FUNCTION("java/util/Arrays", "equals", "([C[C)Z", arrays_equal)
FUNCTION("java/util/Arrays", "equals", "([I[I)Z", arrays_equal)
FUNCTION("java/util/Arrays", "equals", "([J[J)Z", arrays_equal)
FUNCTION("java/util/Arrays", "hashCode", "([B)I", hash_bytes)
FUNCTION("java/util/Arrays", "hashCode", "([C)I", hash_chars)
FUNCTION("java/util/Arrays", "hashCode", "([I)I", hash_ints)

/* objects.c */
FUNCTION("java/lang/Object", "hashCode", "()I", hash_code)
FUNCTION("java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I", hash_code)
FUNCTION("java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", current_thread)
FUNCTION("java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z", is_instance)
FUNCTION("java/lang/Class", "isAssignableFrom", "(Ljava/lang/Class;)Z", is_assignable_from)
FUNCTION("java/lang/Class", "isArray", "()Z", is_array)
FUNCTION("java/lang/Class", "isPrimitive", "()Z", is_primitive)
FUNCTION("java/lang/Class", "isInterface", "()Z", is_interface)
FUNCTION("java/lang/ref/Reference", "refersTo0", "(Ljava/lang/Object;)Z", refers_to)
FUNCTION("jdk/internal/misc/Unsafe", "compareAndSetInt", "(Ljava/lang/Object;JII)Z", compare_and_set_int)
FUNCTION("jdk/internal/misc/Unsafe", "compareAndSetLong", "(Ljava/lang/Object;JJJ)Z", compare_and_set_long)
FUNCTION("jdk/internal/misc/Unsafe", "compareAndSetReference",
         "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z", compare_and_set_reference)
FUNCTION("jdk/internal/misc/Unsafe", "getAndAddInt", "(Ljava/lang/Object;JI)I", get_and_add_int)
FUNCTION("jdk/internal/misc/Unsafe", "getAndAddLong", "(Ljava/lang/Object;JJ)J", get_and_add_long)
FUNCTION("jdk/internal/misc/Unsafe", "getAndSetInt", "(Ljava/lang/Object;JI)I", get_and_set_int)
FUNCTION("jdk/internal/misc/Unsafe", "getAndSetReference",
         "(Ljava/lang/Object;JLjava/lang/Object;)Ljava/lang/Object;", get_and_set_reference)
FUNCTION("jdk/internal/misc/Unsafe", "fullFence", "()V", full_fence)
FUNCTION("jdk/internal/misc/Unsafe", "loadFence", "()V", half_fence)
FUNCTION("jdk/internal/misc/Unsafe", "storeFence", "()V", half_fence)

/* numbers.c */
FUNCTION("java/lang/Math", "sin", "(D)D", sin)
FUNCTION("java/lang/Math", "cos", "(D)D", cos)
FUNCTION("java/lang/Math", "tan", "(D)D", tan)
FUNCTION("java/lang/Math", "exp", "(D)D", exp)
FUNCTION("java/lang/Math", "log", "(D)D", log)
FUNCTION("java/lang/Math", "floor", "(D)D", floor)
FUNCTION("java/lang/Math", "ceil", "(D)D", ceil)
FUNCTION("java/lang/Math", "rint", "(D)D", rint)
FUNCTION("java/lang/Math", "pow", "(DD)D", pow)
FUNCTION("java/lang/Math", "fma", "(DDD)D", fma)
FUNCTION("java/lang/Math", "round", "(D)J", round)
FUNCTION("java/lang/Math", "min", "(DD)D", min_double)
FUNCTION("java/lang/Math", "max", "(DD)D", max_double)
FUNCTION("java/lang/Math", "multiplyHigh", "(JJ)J", multiply_high)
FUNCTION("java/lang/Integer", "numberOfLeadingZeros", "(I)I", leading_zeros_int)
FUNCTION("java/lang/Integer", "numberOfTrailingZeros", "(I)I", trailing_zeros_int)
FUNCTION("java/lang/Integer", "bitCount", "(I)I", bit_count_int)
FUNCTION("java/lang/Integer", "reverseBytes", "(I)I", reverse_bytes_int)
FUNCTION("java/lang/Long", "numberOfLeadingZeros", "(J)I", leading_zeros_long)
FUNCTION("java/lang/Long", "numberOfTrailingZeros", "(J)I", trailing_zeros_long)
FUNCTION("java/lang/Long", "bitCount", "(J)I", bit_count_long)
FUNCTION("java/lang/Long", "reverseBytes", "(J)J", reverse_bytes_long)

/* big_integer.c */
FUNCTION("java/math/BigInteger", "implMultiplyToLen", "([II[II[I)[I", multiply_to_len)
FUNCTION("java/math/BigInteger", "implSquareToLen", "([II[II)[I", square_to_len)
FUNCTION("java/math/BigInteger", "implMulAdd", "([I[IIII)I", multiply_add)
FUNCTION("java/math/MutableBigInteger", "mulsub", "([I[IIII)I", multiply_subtract)

/* buffers.c */
#define SCOPED(name, rest, function) \
    FUNCTION("jdk/internal/misc/ScopedMemoryAccess", name, \
             "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;Ljava/lang/Object;J" rest, function) \
    FUNCTION("jdk/internal/misc/ScopedMemoryAccess", name, \
             "(Ljdk/internal/foreign/MemorySessionImpl;Ljava/lang/Object;J" rest, function)
#define SCOPED_ACCESSORS(Name, type, letter) \
    SCOPED("get" Name, ")" letter, scoped_get_##type) \
    SCOPED("put" Name, letter ")V", scoped_put_##type) \
    SCOPED("get" Name "Unaligned", "Z)" letter, scoped_get_ordered_##type) \
    SCOPED("put" Name "Unaligned", letter "Z)V", scoped_put_ordered_##type)
SCOPED_ACCESSORS("Short", short, "S")
SCOPED_ACCESSORS("Char", char, "C")
SCOPED_ACCESSORS("Int", int, "I")
SCOPED_ACCESSORS("Long", long, "J")
#define BUFFER(name, descriptor, function) \
    FUNCTION("java/nio/HeapByteBuffer", name, descriptor, function) \
    FUNCTION("java/nio/DirectByteBuffer", name, descriptor, function)
#define BUFFER_ACCESSORS(Name, type, letter) \
    BUFFER("get" Name, "()" letter, buffer_get_##type) \
    BUFFER("get" Name, "(I)" letter, buffer_get_##type##_at) \
    BUFFER("put" Name, "(" letter ")Ljava/nio/ByteBuffer;", buffer_put_##type) \
    BUFFER("put" Name, "(I" letter ")Ljava/nio/ByteBuffer;", buffer_put_##type##_at)
BUFFER_ACCESSORS("", byte, "B")
BUFFER_ACCESSORS("Short", short, "S")
BUFFER_ACCESSORS("Char", char, "C")
BUFFER_ACCESSORS("Int", int, "I")
BUFFER_ACCESSORS("Float", int, "F")
BUFFER_ACCESSORS("Long", long, "J")
BUFFER_ACCESSORS("Double", long, "D")
#undef BUFFER_ACCESSORS
#undef BUFFER
#undef SCOPED_ACCESSORS
#undef SCOPED
FUNCTION("sun/nio/cs/UTF_8$Decoder", "decodeArrayLoop",
         "(Ljava/nio/ByteBuffer;Ljava/nio/CharBuffer;)Ljava/nio/charset/CoderResult;", decode_utf8)
FUNCTION("sun/nio/cs/UTF_8$Encoder", "encodeArrayLoop",
         "(Ljava/nio/CharBuffer;Ljava/nio/ByteBuffer;)Ljava/nio/charset/CoderResult;", encode_utf8)
