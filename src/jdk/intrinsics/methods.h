/* methods.h: every intrinsic. The start of a descriptor is enough, so an empty one matches any.
 *
 *     FAMILY(name, basis)                           heads the rows of one file; guard.h explains the basis
 *     FUNCTION(class, name, descriptor, f)          runs intrinsic_f
 *     ONE_INSTRUCTION(class, name, descriptor, i)   is that instruction
 *
 * A row is used only once `scripts/check-jdk --record` has recorded the code that it replaces. */
FAMILY(instructions, "java/lang/StrictMath java/lang/FdLibm ")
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

FAMILY(strings, "java/lang/StringConcatHelper java/lang/String.toString ")
FUNCTION("java/lang/String", "equals", "(Ljava/lang/Object;)Z", string_equals)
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
FUNCTION("java/lang/String", "<init>", "([C)V", string_from_chars)
FUNCTION("java/lang/String", "<init>", "([CII)V", string_from_char_range)
FUNCTION("java/lang/String", "startsWith", "(Ljava/lang/String;)Z", string_has_prefix)
FUNCTION("java/lang/String", "endsWith", "(Ljava/lang/String;)Z", string_has_suffix)
FUNCTION("java/lang/String", "regionMatches", "(ILjava/lang/String;II)Z", string_region_matches)
FUNCTION("java/lang/String", "trim", "()Ljava/lang/String;", string_trim)
FUNCTION("java/lang/String", "replace",
         "(Ljava/lang/CharSequence;Ljava/lang/CharSequence;)Ljava/lang/String;", string_replace)
FUNCTION("java/lang/String", "join",
         "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/String;I)Ljava/lang/String;",
         string_join)
FUNCTION("java/lang/String", "toCharArray", "()[C", string_to_chars)

FAMILY(splitting, "java/util/regex/Pattern java/util/regex/Matcher java/util/regex/CharPredicates "
                  "java/util/regex/ASCII ")
FUNCTION("java/lang/String", "split", "(Ljava/lang/String;)", string_split)
FUNCTION("java/util/StringTokenizer", "skipDelimiters", "(I)I", skip_delimiters)
FUNCTION("java/util/StringTokenizer", "scanToken", "(I)I", scan_token)

FAMILY(letters, "java/lang/CharacterDataLatin1.* java/util/Locale.getLanguage java/util/Locale.baseLocale "
                "sun/util/locale/BaseLocale.language ")
FUNCTION("java/lang/Character", "isLetter", "", is_letter)
FUNCTION("java/lang/Character", "isAlphabetic", "", is_letter)
FUNCTION("java/lang/Character", "isDigit", "", is_digit)
FUNCTION("java/lang/Character", "isLetterOrDigit", "", is_letter_or_digit)
FUNCTION("java/lang/Character", "isUpperCase", "", is_upper_case)
FUNCTION("java/lang/Character", "isLowerCase", "", is_lower_case)
FUNCTION("java/lang/Character", "isWhitespace", "", is_whitespace)
FUNCTION("java/lang/Character", "isJavaIdentifierStart", "", is_identifier_start)
FUNCTION("java/lang/Character", "isJavaIdentifierPart", "", is_identifier_part)
FUNCTION("java/lang/Character", "isIdentifierIgnorable", "", is_ignorable)
FUNCTION("java/lang/Character", "toLowerCase", "", to_lower_case)
FUNCTION("java/lang/Character", "toUpperCase", "", to_upper_case)
FUNCTION("java/lang/Character", "digit", "", digit)
FUNCTION("java/lang/String", "toLowerCase", "(Ljava/util/Locale;)Ljava/lang/String;", string_to_lower_case)
FUNCTION("java/lang/String", "toUpperCase", "(Ljava/util/Locale;)Ljava/lang/String;", string_to_upper_case)
FUNCTION("java/lang/StringLatin1", "compareToCI", "([B[B)I", compare_ignoring_case)
FUNCTION("java/lang/StringLatin1", "regionMatchesCI", "([BI[BII)Z", match_ignoring_case)

FAMILY(numerals, "jdk/internal/math/FloatingDecimal jdk/internal/util/DecimalDigits "
                 "java/lang/CharacterDataLatin1.digit ")
FUNCTION("java/lang/Integer", "toString", "(I)Ljava/lang/String;", int_to_string)
FUNCTION("java/lang/Long", "toString", "(J)Ljava/lang/String;", long_to_string)
FUNCTION("java/lang/Integer", "parseInt", "(Ljava/lang/String;I)I", parse_int)
FUNCTION("java/lang/Long", "parseLong", "(Ljava/lang/String;I)J", parse_long)
FUNCTION("java/lang/Double", "parseDouble", "(Ljava/lang/String;)D", parse_double)

FAMILY(builders, "java/lang/AbstractStringBuilder jdk/internal/util/DecimalDigits java/lang/String.toString "
                 "java/lang/String.length java/lang/String.charAt ")
#define APPEND(parameters, function) \
    FUNCTION("java/lang/AbstractStringBuilder", "append", "(" parameters ")", function) \
    FUNCTION("java/lang/StringBuilder", "append", "(" parameters ")", function)
APPEND("Ljava/lang/String;", append_string)
APPEND("Ljava/lang/CharSequence;", append_string)
APPEND("Ljava/lang/Object;", append_string)
APPEND("Ljava/lang/CharSequence;II", append_substring)
APPEND("[CII", append_chars)
APPEND("C", append_char)
APPEND("I", append_int)
APPEND("J", append_long)
#undef APPEND
FUNCTION("java/lang/StringBuilder", "<init>", "()V", builder_construct)
FUNCTION("java/lang/StringBuilder", "toString", "()Ljava/lang/String;", builder_to_string)
FUNCTION("java/lang/AbstractStringBuilder", "charAt", "(I)C", builder_char_at)

FAMILY(coding, "")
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

FAMILY(utf8, "java/nio/Buffer java/nio/ByteBuffer java/nio/CharBuffer sun/nio/cs/Surrogate ")
FUNCTION("sun/nio/cs/UTF_8$Decoder", "decodeArrayLoop",
         "(Ljava/nio/ByteBuffer;Ljava/nio/CharBuffer;)Ljava/nio/charset/CoderResult;", decode_utf8)
FUNCTION("sun/nio/cs/UTF_8$Encoder", "encodeArrayLoop",
         "(Ljava/nio/CharBuffer;Ljava/nio/ByteBuffer;)Ljava/nio/charset/CoderResult;", encode_utf8)
FUNCTION("java/lang/String", "<init>", "([BLjava/nio/charset/Charset;)V", string_from_bytes)
FUNCTION("java/lang/String", "<init>", "([BIILjava/nio/charset/Charset;)V", string_from_byte_range)
FUNCTION("java/lang/String", "decodeUTF8_UTF16", "([BII[BIZ)I", string_decode_utf8)
FUNCTION("java/lang/String", "encodeUTF8", "(B[BZ)[B", string_encode_utf8)

FAMILY(base64, "")
FUNCTION("java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", base64_encode)
FUNCTION("java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", base64_decode)

FAMILY(arrays, "java/lang/reflect/Array ")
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

FAMILY(sorting, "")
FUNCTION("java/util/DualPivotQuicksort", "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V", sort_ints)
FUNCTION("java/util/DualPivotQuicksort", "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V", sort_longs)
FUNCTION("java/util/DualPivotQuicksort", "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[FIII)V", sort_floats)
FUNCTION("java/util/DualPivotQuicksort", "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[DIII)V",
         sort_doubles)

FAMILY(hashing,
       "java/lang/String.hashCode java/lang/String.equals java/lang/Integer.hashCode "
       "java/lang/Integer.equals java/lang/Long.hashCode java/lang/Long.equals java/lang/Enum.hashCode "
       "java/lang/Enum.equals ")
FUNCTION("java/lang/String", "hashCode", "()I", string_hash_code)
FUNCTION("java/util/Arrays", "hashCode", "([B)I", hash_bytes)
FUNCTION("java/util/Arrays", "hashCode", "([C)I", hash_chars)
FUNCTION("java/util/Arrays", "hashCode", "([I)I", hash_ints)
FUNCTION("jdk/internal/util/ArraysSupport", "vectorizedHashCode", "(Ljava/lang/Object;IIII)I", hash_range)
FUNCTION("java/util/HashMap", "getNode", "(Ljava/lang/Object;)", hash_map_get_node)
FUNCTION("java/util/concurrent/ConcurrentHashMap", "get", "(Ljava/lang/Object;)", concurrent_map_get)

FAMILY(objects, "")
FUNCTION("java/lang/Object", "hashCode", "()I", hash_code)
FUNCTION("java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I", hash_code)
FUNCTION("java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", current_thread)
FUNCTION("java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z", is_instance)
FUNCTION("java/lang/Class", "isAssignableFrom", "(Ljava/lang/Class;)Z", is_assignable_from)
FUNCTION("java/lang/Class", "isArray", "()Z", is_array)
FUNCTION("java/lang/Class", "isPrimitive", "()Z", is_primitive)
FUNCTION("java/lang/Class", "isInterface", "()Z", is_interface)
FUNCTION("java/lang/ref/Reference", "refersTo", "(Ljava/lang/Object;)Z", refers_to)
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

FAMILY(numbers, "java/lang/StrictMath java/lang/FdLibm java/lang/Double ")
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
FUNCTION("java/lang/Math", "unsignedMultiplyHigh", "(JJ)J", multiply_high_unsigned)
FUNCTION("java/lang/Integer", "numberOfLeadingZeros", "(I)I", leading_zeros_int)
FUNCTION("java/lang/Integer", "numberOfTrailingZeros", "(I)I", trailing_zeros_int)
FUNCTION("java/lang/Integer", "bitCount", "(I)I", bit_count_int)
FUNCTION("java/lang/Integer", "reverseBytes", "(I)I", reverse_bytes_int)
FUNCTION("java/lang/Long", "numberOfLeadingZeros", "(J)I", leading_zeros_long)
FUNCTION("java/lang/Long", "numberOfTrailingZeros", "(J)I", trailing_zeros_long)
FUNCTION("java/lang/Long", "bitCount", "(J)I", bit_count_long)
FUNCTION("java/lang/Long", "reverseBytes", "(J)J", reverse_bytes_long)

FAMILY(big_integer, "java/math/BigInteger java/math/MutableBigInteger ")
FUNCTION("java/math/BigInteger", "implMultiplyToLen", "([II[II[I)[I", multiply_to_len)
FUNCTION("java/math/BigInteger", "implSquareToLen", "([II[II)[I", square_to_len)
FUNCTION("java/math/BigInteger", "squareToomCook3", "", square_large)
FUNCTION("java/math/BigInteger", "implMulAdd", "([I[IIII)I", multiply_add)
FUNCTION("java/math/BigInteger", "destructiveMulAdd", "([III)V", scale_and_add)
FUNCTION("java/math/BigInteger", "multiplyByInt", "([III)", multiply_by_word)
FUNCTION("java/math/BigInteger", "implMontgomeryMultiply", "([I[I[IIJ[I)[I", montgomery_multiply)
FUNCTION("java/math/BigInteger", "implMontgomerySquare", "([I[IIJ[I)[I", montgomery_square)
FUNCTION("java/math/BigInteger", "add", "([I[I)[I", add_magnitudes)
FUNCTION("java/math/BigInteger", "subtract", "([I[I)[I", subtract_magnitudes)
FUNCTION("java/math/BigInteger", "shiftLeftImplWorker", "([I[IIII)V", shift_words_left)
FUNCTION("java/math/BigInteger", "shiftRightImplWorker", "([I[IIII)V", shift_words_right)
FUNCTION("java/math/MutableBigInteger", "primitiveLeftShift", "(I)V", shift_mutable_left)
FUNCTION("java/math/MutableBigInteger", "primitiveRightShift", "(I)V", shift_mutable_right)
FUNCTION("java/math/MutableBigInteger", "divideOneWord", "(ILjava/math/MutableBigInteger;)I", divide_by_word)
FUNCTION("java/math/MutableBigInteger", "binaryGCD", "(Ljava/math/MutableBigInteger;)",
         greatest_common_divisor)
FUNCTION("java/math/MutableBigInteger", "mulsub", "([I[IIII)I", multiply_subtract)

FAMILY(buffers,
       "java/nio/Buffer.position java/nio/Buffer.limit java/nio/Buffer.address java/nio/Buffer.segment "
       "java/nio/ByteBuffer.hb java/nio/ByteBuffer.bigEndian jdk/internal/misc/ScopedMemoryAccess ")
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

FAMILY(readers, "java/io/Reader java/nio/Buffer.position java/nio/Buffer.limit java/nio/Buffer.address "
                "java/nio/Buffer.segment java/nio/ByteBuffer.hb java/nio/ByteBuffer.bigEndian "
                "jdk/internal/jimage/ImageStringsReader ")
FUNCTION("java/io/BufferedReader", "implReadLine", "(Z[Z)", read_line)
FUNCTION("java/io/BufferedReader", "readLine", "(Z[Z)", lock_and_read_line)
FUNCTION("java/util/Properties$LineReader", "readLine", "()I", read_property)
FUNCTION("jdk/internal/jimage/ImageStringsReader", "stringFromByteBuffer", "(Ljava/nio/ByteBuffer;I)",
         image_string)
FUNCTION("jdk/internal/jimage/ImageStringsReader", "stringFromByteBufferMatches",
         "(Ljava/nio/ByteBuffer;ILjava/lang/String;I)I", image_string_matches)
FUNCTION("jdk/internal/jimage/ImageStringsReader", "unmaskedHashCode", "(Ljava/lang/String;I)I", image_hash)
FUNCTION("jdk/internal/jimage/ImageLocation", "decompress", "(Ljava/nio/ByteBuffer;I)[J", image_location)
FUNCTION("jdk/internal/loader/BuiltinClassLoader", "findMiscResource", "(Ljava/lang/String;)",
         find_in_no_module)
FUNCTION("java/util/zip/ZipCoder$UTF8ZipCoder", "checkedHash", "([BII)I", zip_name_hash)

FAMILY(locales, "sun/util/locale/provider/CalendarDataProviderImpl.* "
                "sun/util/cldr/CLDRCalendarDataProviderImpl.* "
                "sun/util/locale/provider/LocaleProviderAdapter.toLocaleArray java/util/Locale.baseLocale "
                "sun/util/locale/BaseLocale.language sun/util/locale/BaseLocale.script "
                "sun/util/locale/BaseLocale.region sun/util/locale/BaseLocale.variant java/util/HashSet.map "
                "java/util/HashMap.table java/util/HashMap$Node.key java/util/HashMap$Node.next "
                "java/util/ImmutableCollections$SetN.elements ")
FUNCTION("java/util/spi/LocaleServiceProvider", "isSupportedLocale", "(Ljava/util/Locale;)Z",
         is_supported_locale)

FAMILY(digests, "sun/security/provider/ByteArrayAccess ")
FUNCTION("java/util/zip/CRC32", "update", "(II)I", crc_byte)
FUNCTION("java/util/zip/CRC32", "updateBytes0", "(I[BII)I", crc_bytes)
FUNCTION("java/util/zip/Adler32", "update", "(II)I", adler_byte)
FUNCTION("java/util/zip/Adler32", "updateBytes", "(I[BII)I", adler_bytes)
FUNCTION("sun/security/provider/MD5", "implCompress", "([BI)V", md5_block)
FUNCTION("sun/security/provider/SHA", "implCompress", "([BI)V", sha1_block)
FUNCTION("sun/security/provider/SHA2", "implCompress", "([BI)V", sha256_block)
FUNCTION("sun/security/provider/SHA5", "implCompress", "([BI)V", sha512_block)

FAMILY(ciphers,
       "com/sun/crypto/provider/AESCrypt.encryptBlock com/sun/crypto/provider/AESCrypt.makeSessionKey "
       "com/sun/crypto/provider/AESCrypt.init com/sun/crypto/provider/FeedbackCipher ")
FUNCTION("com/sun/crypto/provider/AESCrypt", "implEncryptBlock", "([BI[BI)V", aes_encrypt)
FUNCTION("com/sun/crypto/provider/AESCrypt", "implDecryptBlock", "([BI[BI)V", aes_decrypt)
FUNCTION("com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I", counter_mode)
FUNCTION("com/sun/crypto/provider/GHASH", "blockMult", "([J[J)V", ghash_multiply)
FUNCTION("com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V", ghash_blocks)

FAMILY(prime_fields, "sun/security/util/math/intpoly/IntegerPolynomial.maxAdds* ")
#define POLYNOMIAL "sun/security/util/math/intpoly/IntegerPolynomial"
#define PRIME_FIELD(name) \
    FUNCTION(POLYNOMIAL #name, "mult", "([J[J[J)V", field_multiply_##name) \
    FUNCTION(POLYNOMIAL #name, "square", "([J[J)V", field_square_##name) \
    FUNCTION(POLYNOMIAL #name, "reduce", "([J)V", field_reduce_##name)
PRIME_FIELD(P256)
PRIME_FIELD(P384)
PRIME_FIELD(P521)
PRIME_FIELD(25519)
PRIME_FIELD(448)
#undef PRIME_FIELD
FUNCTION(POLYNOMIAL, "multByInt", "([JJ)V", field_scale)
FUNCTION(POLYNOMIAL, "conditionalAssign", "(I[J[J)V", field_assign_if)
FUNCTION(POLYNOMIAL, "conditionalSwap", "(I[J[J)V", field_swap_if)
FUNCTION(POLYNOMIAL "$MutableElement", "setSum", "(Lsun/security/util/math/IntegerModuloP;)", field_add)
FUNCTION(POLYNOMIAL "$MutableElement", "setDifference", "(Lsun/security/util/math/IntegerModuloP;)",
         field_subtract)
#undef POLYNOMIAL
FUNCTION("sun/security/util/math/intpoly/MontgomeryIntegerPolynomialP256", "mult", "([J[J[J)V",
         field_multiply_montgomery)
