// helper
import java.io.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.math.BigInteger;
import java.net.URI;
import java.nio.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.security.*;
import java.security.spec.ECGenParameterSpec;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.*;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;

/**
 * Reaches every intrinsic through the public API, on seeded random input, and prints a hash of the outcomes of each
 * method or job. It knows no right answers: against-java.sh compares a run with stand-ins and one without.
 */
public class RandomCalls {
    static final String[] ALPHABETS = {"ab", "aAbB zZ_$9", "0123456789", "-+0129.e", "ab\u00e9\u00ff\u00df\u00b5 ", "a,b; \t\n\r",
        "aI\u0130\u0416\u20ac\ud83d\ude00", "k=v: #!\\\n\r"};
    static final long[] EDGES = {0, 1, -1, 10, 16, 36, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] ODD = {0.0, -0.0, 0.5, -0.5, 2.5, 1e300, Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE};
    static final int ROUNDS = 60;
    static Random random;
    static long hash;

    // ---- Outcomes ----

    static void note(long value) {
        hash = (hash + value) * 0x9e3779b97f4a7c15L ^ hash >>> 29;
    }

    static void note(Object value) {
        if (value == null) note(-1);
        else if (value.getClass().isArray()) for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++) note(java.lang.reflect.Array.get(value, i));
        else if (value instanceof BigInteger big) note(big.toByteArray());
        else if (value instanceof Double real) note(Double.doubleToLongBits(real));
        else if (value instanceof Float real) note(Float.floatToIntBits(real));
        else if (value instanceof Number number) note(number.longValue());
        else if (value instanceof ByteBuffer bytes) note(bytes.position() + 31L * bytes.duplicate().clear().hashCode());
        else {
            String text = value.toString();
            for (int i = 0; i < text.length(); i++) note(text.charAt(i));
            // A string that is wider than it need be looks right, but is not equal to its copy.
            note(text.equals(new String(text.toCharArray())) ? text.length() : -2);
        }
    }

    interface Job { void run() throws Throwable; }

    /** Each job has its own seed, so a difference in one does not spread to the others. */
    static void repeat(String name, int rounds, Job job) {
        random = new Random(name.length());
        hash = 0;
        int completed = 0;
        for (int i = 0; i < rounds; i++) {
            try {
                job.run();
                completed++;
            } catch (Throwable thrown) {
                note(thrown instanceof InvocationTargetException ? thrown.getCause() : thrown);
            }
        }
        System.out.println(name + " " + completed + " " + Long.toHexString(hash));
    }

    // ---- Input ----

    @SafeVarargs
    static <T> T any(T... choices) { return choices[random.nextInt(choices.length)]; }

    static String text(int longest) {
        String alphabet = any(ALPHABETS);
        char[] text = new char[random.nextInt(longest + 1)];
        for (int i = 0; i < text.length; i++) text[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return new String(text);
    }

    static byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    static byte[] utf8() { return random.nextInt(4) == 0 ? bytes(9) : text(40).getBytes(StandardCharsets.UTF_8); }

    static long number() {
        return switch (random.nextInt(8)) {
            case 0 -> EDGES[random.nextInt(EDGES.length)];
            case 1 -> random.nextLong() >> random.nextInt(64);
            default -> random.nextInt(any(3, 12, 20));
        };
    }

    static BigInteger big(int mostBytes) { return new BigInteger(bytes(1 + random.nextInt(mostBytes))); }

    /** With `small`, an int may be the size of something that is allocated. */
    static Object value(Class<?> type, boolean small) {
        if (type == int.class) return small ? (int) number() % 100 : (int) number();
        if (type == long.class) return number();
        if (type == short.class) return (short) number();
        if (type == byte.class) return (byte) number();
        if (type == boolean.class) return random.nextBoolean();
        if (type == char.class) return (text(3) + (char) random.nextInt(300)).charAt(0);
        if (type == double.class) return random.nextInt(4) == 0 ? ODD[random.nextInt(ODD.length)] : random.nextGaussian() * 9;
        if (type == float.class) return (float) (double) value(double.class, false);
        if (random.nextInt(30) == 0) return null;
        if (type == byte[].class) return utf8();
        if (type == char[].class) return text(30).toCharArray();
        if (type.isArray()) {
            Object array = java.lang.reflect.Array.newInstance(type.getComponentType(), random.nextInt(any(2, 20, 20, 70)));
            for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) java.lang.reflect.Array.set(array, i, value(type.getComponentType(), false));
            return array;
        }
        if (type == Locale.class) return any(Locale.ROOT, Locale.US, Locale.forLanguageTag("tr"));
        if (type == Charset.class) return any(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII);
        if (type == BigInteger.class) return big(any(4, 40, 90));
        if (type == StringBuilder.class) return new StringBuilder(text(20));
        if (type == ByteBuffer.class) {
            ByteBuffer buffer = random.nextBoolean() ? ByteBuffer.allocate(24) : ByteBuffer.allocateDirect(24);
            return buffer.put(bytes(24)).slice(2, 20).position(random.nextInt(20)).order(any(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN));
        }
        return type.isAssignableFrom(String.class) ? text(any(1, 2, 9, 40)) : null;
    }

    // ---- Methods that take any arguments ----

    static void call(Executable method, boolean small) throws Throwable {
        Object receiver = null;
        while (receiver == null && method instanceof Method && !Modifier.isStatic(method.getModifiers()))
            receiver = value(method.getDeclaringClass(), small);
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) arguments[i] = value(types[i], small);
        Object result = method instanceof Method plain ? plain.invoke(receiver, arguments) : ((Constructor<?>) method).newInstance(arguments);
        // Math may differ from StrictMath in the last bit of these.
        boolean isInexact = method.getDeclaringClass() == Math.class && " sin cos tan exp log pow ".contains(" " + method.getName() + " ");
        note(isInexact ? (Object) (float) (double) result : result);
        note(receiver);
        note(arguments);
    }

    /** Calls each public method of those names. "new" stands for the constructors. */
    static void methods(Class<?> cls, boolean small, String names) {
        boolean hasValues = cls != Integer.class && cls != Long.class;
        TreeMap<String, Executable> chosen = new TreeMap<>();
        for (Method method : cls.getDeclaredMethods())
            if (!method.isBridge() && (hasValues || Modifier.isStatic(method.getModifiers()))
                    && (" " + names + " ").contains(" " + method.getName() + " ")) chosen.put(method.toString(), method);
        if (names.startsWith("new ")) for (Constructor<?> constructor : cls.getConstructors()) chosen.put(constructor.toString(), constructor);
        chosen.forEach((name, method) -> {
            if (Modifier.isPublic(method.getModifiers())) repeat(name, ROUNDS, () -> call(method, small));
        });
    }

    static void plainMethods() {
        methods(String.class, false, "new equals compareTo startsWith endsWith indexOf lastIndexOf substring concat replace getChars "
                + "regionMatches trim join toCharArray toLowerCase toUpperCase compareToIgnoreCase equalsIgnoreCase hashCode getBytes");
        methods(StringBuilder.class, true, "new append toString");
        methods(Character.class, false, "isLetter isAlphabetic isDigit isLetterOrDigit isUpperCase isLowerCase isWhitespace "
                + "isJavaIdentifierStart isJavaIdentifierPart isIdentifierIgnorable toLowerCase toUpperCase digit");
        for (Class<?> cls : List.of(Integer.class, Long.class))
            methods(cls, false, "toString parseInt parseLong numberOfLeadingZeros numberOfTrailingZeros bitCount reverseBytes");
        methods(Double.class, false, "parseDouble");
        methods(Math.class, false, "sin cos tan exp log pow floor ceil rint fma round min max multiplyHigh unsignedMultiplyHigh");
        methods(Arrays.class, true, "copyOf copyOfRange fill equals mismatch hashCode sort");
        methods(BigInteger.class, true, "add subtract multiply divideAndRemainder gcd shiftLeft shiftRight toString");
        methods(ByteBuffer.class, false, "get put getShort putShort getChar putChar getInt putInt getLong putLong getFloat putFloat getDouble putDouble");
    }

    // ---- Jobs ----

    /** These are instructions only where bytecode calls them, once it is warm. */
    static void instructions() {
        String text = text(9);
        int a = (int) number(), b = (int) number();
        double real = (double) value(double.class, false);
        note(Math.min(a, b) + 3L * Math.max(a, b) + Integer.rotateLeft(a, b) + Long.rotateLeft(number(), b) + text.length());
        note(Double.doubleToLongBits(Math.sqrt(real) + StrictMath.sqrt(Math.abs(real))) + text.getClass().getName().length());
        note(Double.doubleToRawLongBits(Double.longBitsToDouble(a & 0xffffL)) + Float.floatToRawIntBits(Float.intBitsToFloat(a & 0xffff)));
        note(text.charAt(a) + Objects.checkIndex(b, 9) + new StringBuilder(text).charAt(b));
    }

    static void lines() throws IOException {
        BufferedReader reader = new BufferedReader(new StringReader(text(30) + text(30) + "\r\n" + text(30)), any(5, 200));
        for (String line; (line = reader.readLine()) != null;) note(line);
        Properties properties = new Properties();
        String source = text(30) + "\n" + text(30) + "\n" + text(30);
        if (random.nextBoolean()) properties.load(new StringReader(source));
        else properties.load(new ByteArrayInputStream(source.getBytes(StandardCharsets.ISO_8859_1)));
        note(new TreeMap<>(properties));
        note(Collections.list(new StringTokenizer(source, text(3), random.nextInt(5) == 0)));
        note(source.split(any(",", " +", "\\s", "\\s+", "\\.", "a", "b+", ";|,")));
    }

    static void coding() throws IOException {
        Charset charset = any(StandardCharsets.UTF_8, StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII);
        note(charset.decode(ByteBuffer.wrap(utf8())).toString());
        note(new StringBuffer(text(9)).append(text(9)).append(text(9).toCharArray(), 0, 0).append('x').append(number()).append(7));
        note(charset.encode(CharBuffer.wrap(text(60).toCharArray())));
        byte[] encoded = any(Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder()).encode(bytes(random.nextInt(200)));
        note(encoded);
        note(any(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()).decode(encoded));
    }

    static void views() {
        ByteBuffer bytes = ByteBuffer.wrap(bytes(64)).order(any(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN));
        for (ByteBuffer buffer : List.of(bytes, ByteBuffer.allocateDirect(64).order(bytes.order()))) {
            int at = random.nextInt(8);
            note(buffer.asShortBuffer().put(at, (short) number()).get(1) + buffer.asCharBuffer().put(at, (char) number()).get(2));
            note(buffer.asIntBuffer().put(at, (int) number()).get(1) + buffer.asLongBuffer().put(at, number()).get(0));
            note(buffer);
        }
    }

    static void maps() {
        for (Map<Object, Integer> map : List.<Map<Object, Integer>>of(new HashMap<>(), new ConcurrentHashMap<>())) {
            for (int i = 0; i < 60; i++) {
                Object key = any(text(2), (int) number(), number(), any(Thread.State.values()), any(int.class, Map.class), 0.5);
                note(random.nextBoolean() ? map.get(key) : map.put(key, i));
            }
        }
    }

    static void objects() {
        Class<?> cls = any(int.class, int[].class, List.class, Object.class, String.class, Object[].class);
        Object object = any("a", new int[] {1}, new String[] {"b"}, 3);
        note(cls.isInstance(object) + " " + cls.isAssignableFrom(object.getClass()) + cls.isArray() + cls.isPrimitive() + cls.isInterface());
        note(new WeakReference<>(object).refersTo(any(object, "a")) + " " + (object.hashCode() == System.identityHashCode(object)));
        AtomicInteger small = new AtomicInteger(1);
        AtomicLong large = new AtomicLong(1);
        AtomicReference<Object> reference = new AtomicReference<>("a");
        note(small.compareAndSet((int) number(), 5) + " " + small.getAndAdd((int) number()) + small.getAndSet(2) + small);
        note(large.compareAndSet(number(), 5) + " " + large.getAndAdd(number()) + large);
        note(reference.compareAndSet(object, "c") + " " + reference.getAndSet("d"));
        int[] array = {1, 2, 3, 4, 5, 6, 7, 8};
        System.arraycopy(array.clone(), random.nextInt(5), any(array, array, array, object), random.nextInt(5), random.nextInt(6));
        note(array);
    }

    static void largeNumbers() {
        note(big(60).modPow(big(8).abs(), big(70).abs().setBit(0)));
        note(big(any(100, 1500)).pow(2).multiply(BigInteger.valueOf((int) number())));
        note(new BigInteger(big(90).toString()));
    }

    static void digests() throws GeneralSecurityException {
        byte[] message = bytes(random.nextInt(6000));
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) note(MessageDigest.getInstance(name).digest(message));
        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            sum.update(message);
            sum.update(random.nextInt());
            note(sum.getValue());
        }
    }

    static void ciphers() throws GeneralSecurityException {
        for (String mode : List.of("CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding")) {
            Cipher cipher = Cipher.getInstance("AES/" + mode);
            Key key = new SecretKeySpec(bytes(any(16, 24, 32)), "AES");
            var start = mode.startsWith("GCM") ? new GCMParameterSpec(128, bytes(12)) : new IvParameterSpec(bytes(16));
            cipher.init(Cipher.ENCRYPT_MODE, key, start);
            byte[] secret = cipher.doFinal(bytes(random.nextInt(200)));
            cipher.init(Cipher.DECRYPT_MODE, key, start);
            note(new Object[] {secret, cipher.doFinal(secret)});
        }
    }

    static void curve(String name) throws GeneralSecurityException {
        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
        seeded.setSeed(random.nextLong());
        KeyPairGenerator generator = KeyPairGenerator.getInstance(name.startsWith("X") ? name : "EC");
        if (name.startsWith("X")) generator.initialize(new java.security.spec.NamedParameterSpec(name), seeded);
        else generator.initialize(new ECGenParameterSpec(name), seeded);
        note(generator.generateKeyPair().getPublic().getEncoded());
    }

    static void archives() throws IOException {
        Set<String> names = new TreeSet<>();
        for (int i = 0; i < 20; i++) names.add(text(9).replace('\ud83d', 'x').replace('\ude00', 'y') + any("a", "/"));
        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream("random.zip"))) {
            for (String name : names) out.putNextEntry(new ZipEntry(name));
        }
        try (ZipFile zip = new ZipFile("random.zip")) {
            for (String name : names) note(zip.getEntry(name) + " " + zip.getEntry(name.substring(0, name.length() - 1)));
        }
        Files.delete(Path.of("random.zip"));
        Path image = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/java/lang");
        note(Files.size(image.resolve(any("Object", "Void", "Byte", "ref/Reference") + ".class")));
    }

    static void resources() throws IOException {
        String name = any("META-INF/services/java.lang.Runnable", "module-info.class", "absent", "", "/", "java", "java/lang/",
                "../java.base/module-info.class", "sun/net/www/content-types.properties", text(9));
        note(Collections.list(ClassLoader.getPlatformClassLoader().getResources(name)).size());
        note(ClassLoader.getSystemResource(name) == null);
    }

    static void calendars() {
        Calendar calendar = Calendar.getInstance(Locale.forLanguageTag(any("en-US", "fr-FR", "ar-EG", "de", "xx-YY", "sr-Latn-RS")));
        note(calendar.getFirstDayOfWeek() * 10 + calendar.getMinimalDaysInFirstWeek());
    }

    public static void main(String[] args) {
        plainMethods();
        repeat("instructions", 3000, RandomCalls::instructions);
        repeat("lines", 300, RandomCalls::lines);
        repeat("coding", 300, RandomCalls::coding);
        repeat("views", ROUNDS, RandomCalls::views);
        repeat("maps", 10, RandomCalls::maps);
        repeat("objects", ROUNDS, RandomCalls::objects);
        repeat("large numbers", 12, RandomCalls::largeNumbers);
        repeat("digests", 12, RandomCalls::digests);
        repeat("ciphers", 12, RandomCalls::ciphers);
        for (String name : List.of("secp256r1", "secp384r1", "secp521r1", "X25519", "X448")) repeat(name, 1, () -> curve(name));
        repeat("archives", 4, RandomCalls::archives);
        repeat("resources", 30, RandomCalls::resources);
        repeat("calendars", 12, RandomCalls::calendars);
    }
}
