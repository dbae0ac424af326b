import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Digests and AES against their standards' examples; checksums and cipher modes against their definitions. */
public class CryptoIntrinsics {
    static final Random RANDOM = new Random(5);
    static final HexFormat HEX = HexFormat.of();

    static byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** The first blocks of a process are digested in Java, so `early` is another computation of the same thing. */
    static void digests() throws GeneralSecurityException {
        Map<String, String> ofMillion = Map.of("MD5", "7707d6ae4e027c70", "SHA-1", "34aa973cd4c4daa4", "SHA-224",
                "20794655980c91d8", "SHA-256", "cdc76e5c9914fb92", "SHA-384", "9d0e1809716474cb", "SHA-512", "e718483d0ce76964");
        byte[] message = bytes(700), letters = new byte[1_000_001];
        Arrays.fill(letters, (byte) 'a');
        Map<String, byte[]> early = new HashMap<>();
        for (String name : ofMillion.keySet()) early.put(name, MessageDigest.getInstance(name).digest(message));
        for (String name : ofMillion.keySet()) {
            MessageDigest digest = MessageDigest.getInstance(name);
            digest.update(letters, 1, 1_000_000);
            Check.equal(ofMillion.get(name), HEX.formatHex(digest.digest(), 0, 8));
            Check.equal(early.get(name), digest.digest(message));
        }
    }

    static void checksums() {
        byte[] bytes = bytes(1 + RANDOM.nextInt(200));
        int crc = -1, low = 1, high = 0;
        for (byte value : bytes) {
            crc ^= value & 0xff;
            for (int bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ (crc & 1) * 0xedb88320;
            low = (low + (value & 0xff)) % 65521;
            high = (high + low) % 65521;
        }
        for (Checksum checksum : List.of(new CRC32(), new Adler32())) {
            checksum.update(bytes[0]);
            checksum.update(bytes, 1, bytes.length - 1);
            Check.equal(checksum instanceof CRC32 ? ~crc : high << 16 | low, (int) checksum.getValue());
        }
    }

    static byte[] block(int direction, byte[] key, byte[] block) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding");
        cipher.init(direction, new SecretKeySpec(key, "AES"));
        return cipher.doFinal(block);
    }

    /** FIPS 197, appendix C. */
    static void blocks() throws GeneralSecurityException {
        byte[] plain = HEX.parseHex("00112233445566778899aabbccddeeff"), key = new byte[32];
        for (int i = 0; i < key.length; i++) key[i] = (byte) i;
        List<String> expected = List.of("69c4e0d86a7b0430d8cdb78070b4c55a", "dda97ca4864cdfe06eaf70a0ec0d7191",
                "8ea2b7ca516745bfeafc49904b496089");
        for (int i = 0; i < 3; i++) {
            Check.equal(expected.get(i), HEX.formatHex(block(Cipher.ENCRYPT_MODE, Arrays.copyOf(key, 16 + 8 * i), plain)));
            Check.equal(plain, block(Cipher.DECRYPT_MODE, Arrays.copyOf(key, 16 + 8 * i), HEX.parseHex(expected.get(i))));
        }
    }

    static byte[] counted(byte[] key, byte[] start, byte[] plain) throws GeneralSecurityException {
        ByteBuffer counters = ByteBuffer.allocate(plain.length / 16 * 16 + 16);
        for (BigInteger counter = new BigInteger(1, start).setBit(136); counters.hasRemaining(); counter = counter.add(BigInteger.ONE)) {
            counters.put(counter.toByteArray(), 2, 16);
        }
        byte[] result = Arrays.copyOf(block(Cipher.ENCRYPT_MODE, key, counters.array()), plain.length);
        for (int i = 0; i < result.length; i++) result[i] ^= plain[i];
        return result;
    }

    /** Bit by bit, as SP 800-38D has it. */
    static BigInteger ghash(BigInteger key, byte[] blocks) {
        BigInteger sum = BigInteger.ZERO, polynomial = BigInteger.valueOf(0xe1).shiftLeft(120);
        for (int at = 0; at < blocks.length; at += 16) {
            BigInteger x = sum.xor(new BigInteger(1, blocks, at, 16)), power = key;
            sum = BigInteger.ZERO;
            for (int bit = 127; bit >= 0; bit--) {
                if (x.testBit(bit)) sum = sum.xor(power);
                power = power.testBit(0) ? power.shiftRight(1).xor(polynomial) : power.shiftRight(1);
            }
        }
        return sum;
    }

    static void modes() throws GeneralSecurityException {
        byte[] key = bytes(16 + 8 * RANDOM.nextInt(3)), start = bytes(16), plain = bytes(5 + RANDOM.nextInt(90));
        Arrays.fill(start, RANDOM.nextInt(16), 16, (byte) -1);
        Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(start));
        byte[] actual = new byte[plain.length];
        cipher.doFinal(plain, 5, plain.length - 5, actual, cipher.update(plain, 0, 5, actual));
        Check.equal(counted(key, start, plain), actual);

        byte[] secret = counted(key, ByteBuffer.wrap(start).putInt(12, 2).array(), plain);
        ByteBuffer hashed = ByteBuffer.allocate((secret.length + 31) / 16 * 16).put(secret);
        hashed.putInt(hashed.limit() - 4, 8 * secret.length);
        BigInteger tag = ghash(new BigInteger(1, block(Cipher.ENCRYPT_MODE, key, new byte[16])), hashed.array())
                .xor(new BigInteger(1, block(Cipher.ENCRYPT_MODE, key, ByteBuffer.wrap(start).putInt(12, 1).array())));
        cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, start, 0, 12));
        Check.equal(new BigInteger(1, secret).shiftLeft(128).or(tag), new BigInteger(1, cipher.doFinal(plain)));
    }

    public static void main(String[] args) throws GeneralSecurityException {
        digests();
        blocks();
        for (int round = 0; round < 25; round++) {
            checksums();
            modes();
        }
    }
}
