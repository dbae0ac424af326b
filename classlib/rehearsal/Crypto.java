package rehearsal;

import static rehearsal.Rehearsal.show;

import java.nio.ByteBuffer;
import java.security.*;
import java.util.*;
import java.util.zip.CRC32;
import javax.crypto.*;
import javax.crypto.spec.*;
import javax.net.ssl.*;

/** Digests, random numbers, ciphers and the start of a TLS connection. */
final class Crypto {
    private Crypto() { }

    static void digests() throws GeneralSecurityException {
        for (String algorithm : List.of("SHA-256", "MD5", "SHA-1", "SHA-512")) {
            show(MessageDigest.getInstance(algorithm).digest(new byte[600]).length);
        }
        show(UUID.randomUUID(), UUID.nameUUIDFromBytes(new byte[1]), new SecureRandom().nextLong(), new CRC32().getValue());
    }

    static void ciphers() throws GeneralSecurityException {
        SecretKey key = KeyGenerator.getInstance("AES").generateKey();
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, new byte[12]));
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key.getEncoded(), "HmacSHA256"));
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate());
        signature.update(mac.doFinal(cipher.doFinal(new byte[99])));
        show(signature.sign().length);
    }

    static void tls() throws GeneralSecurityException, SSLException {
        SSLEngine engine = SSLContext.getDefault().createSSLEngine();
        engine.setUseClientMode(true);
        show(engine.wrap(ByteBuffer.allocate(0), ByteBuffer.allocate(engine.getSession().getPacketBufferSize())));
    }
}
