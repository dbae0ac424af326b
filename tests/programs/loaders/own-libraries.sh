# A JNI library gets the libcrypto and the libffi that it brings, even once the VM has used the system's.
source "$HERE/../support/check.sh"
cat >Own.java <<'END'
public class Own {
    static native int sum();

    public static void main(String[] args) throws Exception {
        byte[] digest = java.security.MessageDigest.getInstance("SHA-256").digest(new byte[100_000]);
        System.load(args[0]);
        System.out.println(java.util.HexFormat.of().formatHex(digest) + " " + sum());
    }
}
END
echo 'int OpenSSL_version(int kind) { return 100; }' >crypto.c
cat >own.c <<'END'
int OpenSSL_version(int kind);
int ffi_get_struct_offsets(int abi, void *type, void *offsets) { return 20; }
int Java_Own_sum(void) { return OpenSSL_version(0) + ffi_get_struct_offsets(0, 0, 0); }
END
cc -shared -fPIC crypto.c -Wl,-soname,libcrypto.so.3 -o libcrypto.so.3
cc -shared -fPIC own.c libcrypto.so.3 "-Wl,-rpath,$PWD" -o libown.so

equal "$(head -c 100000 /dev/zero | sha256sum | cut -d' ' -f1) 120" "$(vm Own.java "$PWD/libown.so" 2>/dev/null)"
