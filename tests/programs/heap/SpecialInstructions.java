import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** All that uses an instruction which a processor may lack. old-processor.sh runs it on one that lacks them. */
public class SpecialInstructions {
    public static void main(String[] args) throws Exception {
        long bits = 0, roots = 0;
        for (int i = 0; i < 1 << 16; i++) {
            bits += Integer.bitCount(i) + Long.bitCount(~(long) i << 8);
            roots += (long) Math.fma(Math.floor(i + 0.5), 2, Math.rint(0.75));
        }
        Check.equal(56L << 16, bits);
        Check.equal(1L << 32, roots);

        // A full collection counts bits to find where each object goes.
        String[] kept = new String[10_000];
        for (int i = 0; i < kept.length; i++) kept[i] = Integer.toString(i);
        System.gc();
        for (int i = 0; i < kept.length; i += 2) kept[i] = null;
        System.gc();
        for (int i = 1; i < kept.length; i += 2) Check.equal(i, Integer.parseInt(kept[i]));

        // A block of zeroes under a key and a nonce of zeroes, with its tag.
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new GCMParameterSpec(128, new byte[12]));
        Check.equal("0388dace60b6a392f328c2b971b2fe78ab6e47d42cec13bdf53a67b21257bddf",
                    HexFormat.of().formatHex(cipher.doFinal(new byte[16])));
    }
}
