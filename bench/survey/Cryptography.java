import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Digests and ciphers of 16 KB, and the public-key operations of a TLS handshake. */
final class Cryptography extends Survey {
    static long nonces;

    static AlgorithmParameterSpec parameters(String name) {
        byte[] nonce = java.nio.ByteBuffer.allocate(16).putLong(nonces++).array();
        if (name.contains("ECB")) return null;
        if (name.contains("GCM")) return new GCMParameterSpec(128, nonce, 0, 12);
        return new IvParameterSpec(nonce, 0, name.startsWith("AES") ? 16 : 12);
    }

    static long run(String name, int mode, int times, int length) throws Exception {
        Cipher cipher = Cipher.getInstance(name);
        SecretKeySpec key = new SecretKeySpec(BYTES, 0, 32, name.split("[/-]")[0]);
        byte[] output = new byte[length + 16];
        nonces = 0;
        for (int i = 0; i < times; i++) {
            cipher.init(mode, key, parameters(name));
            cipher.doFinal(BYTES, 0, length, output);
        }
        return Arrays.hashCode(output);
    }

    static KeyPair keys(String kind) throws Exception {
        return KeyPairGenerator.getInstance(kind).generateKeyPair();
    }

    static {
        for (String name : "MD5 SHA-1 SHA-256 SHA-512 SHA3-256".split(" ")) {
            add(name, n -> { var digest = MessageDigest.getInstance(name); for (int i = 0; i < n; i++) digest.update(BYTES); return Arrays.hashCode(digest.digest()); });
        }
        for (String name : "AES/ECB/NoPadding AES/CBC/NoPadding AES/CTR/NoPadding AES/GCM/NoPadding ChaCha20-Poly1305".split(" ")) {
            // Short messages come first, since HotSpot uses its intrinsics only after many calls.
            add(name + " encrypt, short", n -> run(name, Cipher.ENCRYPT_MODE, n, 128));
            add(name + " encrypt", n -> run(name, Cipher.ENCRYPT_MODE, n, BYTES.length));
            if (name.contains("CB")) add(name + " decrypt", n -> run(name, Cipher.DECRYPT_MODE, n, BYTES.length));
        }
        KeyPair[] pairs = new KeyPair[2];
        add("ECDSA sign", n -> {
            if (pairs[0] == null) pairs[0] = keys("EC");
            Signature signer = Signature.getInstance("SHA256withECDSA");
            signer.initSign(pairs[0].getPrivate());
            for (int i = 0; i < n; i++) sink = signer.sign();
            return 0;
        });
        add("X25519 agree", n -> {
            if (pairs[1] == null) pairs[1] = keys("X25519");
            KeyAgreement agreement = KeyAgreement.getInstance("X25519");
            for (int i = 0; i < n; i++) {
                agreement.init(pairs[1].getPrivate());
                agreement.doPhase(pairs[1].getPublic(), true);
                sink = agreement.generateSecret();
            }
            return 0;
        });
    }
}
