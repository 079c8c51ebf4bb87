/* The rows of known.h for the intrinsics of ciphers and digests. */
#pragma once

// clang-format off
#define VM_CRYPTO_CLASSES(X) \
    X(AES,             "com/sun/crypto/provider/AESCrypt") \
    X(CIPHER_MODE,     "com/sun/crypto/provider/FeedbackCipher") \
    X(CHAINING_MODE,   "com/sun/crypto/provider/CipherBlockChaining") \
    X(COUNTER_MODE,    "com/sun/crypto/provider/CounterMode") \
    X(MD5,             "sun/security/provider/MD5") \
    X(SHA1,            "sun/security/provider/SHA") \
    X(SHA256,          "sun/security/provider/SHA2") \
    X(SHA512,          "sun/security/provider/SHA5")

#define VM_CRYPTO_FIELDS(X) \
    X(AES,           aes_round_keys,  "K",                "[I", false) \
    X(CIPHER_MODE,   mode_cipher,     "embeddedCipher", \
                                      "Lcom/sun/crypto/provider/SymmetricCipher;", false) \
    X(CHAINING_MODE, chaining_block,  "r",                "[B", false) \
    X(COUNTER_MODE,  counter_block,   "counter",          "[B", false) \
    X(COUNTER_MODE,  counter_pad,     "encryptedCounter", "[B", false) \
    X(COUNTER_MODE,  counter_used,    "used",             "I", false) \
    X(MD5,           md5_state,       "state",            "[I", false) \
    X(SHA1,          sha1_state,      "state",            "[I", false) \
    X(SHA256,        sha256_state,    "state",            "[I", false) \
    X(SHA512,        sha512_state,    "state",            "[J", false)
// clang-format on
