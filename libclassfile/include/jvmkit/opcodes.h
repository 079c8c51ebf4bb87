/* The one opcode table (JVMS 6.5). */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* How the bytes after the opcode are laid out. */
typedef enum {
    CF_OPERANDS_NONE,
    CF_OPERANDS_BYTE,
    CF_OPERANDS_SHORT,
    CF_OPERANDS_POOL_BYTE,
    CF_OPERANDS_POOL,
    CF_OPERANDS_LOCAL,
    CF_OPERANDS_IINC,
    CF_OPERANDS_BRANCH,
    CF_OPERANDS_BRANCH_WIDE,
    CF_OPERANDS_TABLE,
    CF_OPERANDS_LOOKUP,
    CF_OPERANDS_INTERFACE,
    CF_OPERANDS_DYNAMIC,
    CF_OPERANDS_ARRAY_TYPE,
    CF_OPERANDS_WIDE,
    CF_OPERANDS_DIMENSIONS,
} CfOperands;

typedef enum {
    CF_FLOW_NEXT,   /* only to the next instruction */
    CF_FLOW_BRANCH, /* to the target or the next instruction */
    CF_FLOW_JUMP,   /* only to the target */
    CF_FLOW_SWITCH,
    CF_FLOW_END, /* return, throw or ret */
} CfFlow;

/* X(id, mnemonic, byte, length, operands, flow, stack); length 0 means variable.
 * `stack` is "popped>pushed", deepest first. Letters are types; digits are untyped slots;
 * "?" depends on the operands. */
// clang-format off
#define CF_OPCODES(X) \
    X(NOP,             "nop",             0x00, 1, NONE,        NEXT,   ">") \
    X(ACONST_NULL,     "aconst_null",     0x01, 1, NONE,        NEXT,   ">L") \
    X(ICONST_M1,       "iconst_m1",       0x02, 1, NONE,        NEXT,   ">I") \
    X(ICONST_0,        "iconst_0",        0x03, 1, NONE,        NEXT,   ">I") \
    X(ICONST_1,        "iconst_1",        0x04, 1, NONE,        NEXT,   ">I") \
    X(ICONST_2,        "iconst_2",        0x05, 1, NONE,        NEXT,   ">I") \
    X(ICONST_3,        "iconst_3",        0x06, 1, NONE,        NEXT,   ">I") \
    X(ICONST_4,        "iconst_4",        0x07, 1, NONE,        NEXT,   ">I") \
    X(ICONST_5,        "iconst_5",        0x08, 1, NONE,        NEXT,   ">I") \
    X(LCONST_0,        "lconst_0",        0x09, 1, NONE,        NEXT,   ">J") \
    X(LCONST_1,        "lconst_1",        0x0a, 1, NONE,        NEXT,   ">J") \
    X(FCONST_0,        "fconst_0",        0x0b, 1, NONE,        NEXT,   ">F") \
    X(FCONST_1,        "fconst_1",        0x0c, 1, NONE,        NEXT,   ">F") \
    X(FCONST_2,        "fconst_2",        0x0d, 1, NONE,        NEXT,   ">F") \
    X(DCONST_0,        "dconst_0",        0x0e, 1, NONE,        NEXT,   ">D") \
    X(DCONST_1,        "dconst_1",        0x0f, 1, NONE,        NEXT,   ">D") \
    X(BIPUSH,          "bipush",          0x10, 2, BYTE,        NEXT,   ">I") \
    X(SIPUSH,          "sipush",          0x11, 3, SHORT,       NEXT,   ">I") \
    X(LDC,             "ldc",             0x12, 2, POOL_BYTE,   NEXT,   "?") \
    X(LDC_W,           "ldc_w",           0x13, 3, POOL,        NEXT,   "?") \
    X(LDC2_W,          "ldc2_w",          0x14, 3, POOL,        NEXT,   "?") \
    X(ILOAD,           "iload",           0x15, 2, LOCAL,       NEXT,   ">I") \
    X(LLOAD,           "lload",           0x16, 2, LOCAL,       NEXT,   ">J") \
    X(FLOAD,           "fload",           0x17, 2, LOCAL,       NEXT,   ">F") \
    X(DLOAD,           "dload",           0x18, 2, LOCAL,       NEXT,   ">D") \
    X(ALOAD,           "aload",           0x19, 2, LOCAL,       NEXT,   ">L") \
    X(ILOAD_0,         "iload_0",         0x1a, 1, NONE,        NEXT,   ">I") \
    X(ILOAD_1,         "iload_1",         0x1b, 1, NONE,        NEXT,   ">I") \
    X(ILOAD_2,         "iload_2",         0x1c, 1, NONE,        NEXT,   ">I") \
    X(ILOAD_3,         "iload_3",         0x1d, 1, NONE,        NEXT,   ">I") \
    X(LLOAD_0,         "lload_0",         0x1e, 1, NONE,        NEXT,   ">J") \
    X(LLOAD_1,         "lload_1",         0x1f, 1, NONE,        NEXT,   ">J") \
    X(LLOAD_2,         "lload_2",         0x20, 1, NONE,        NEXT,   ">J") \
    X(LLOAD_3,         "lload_3",         0x21, 1, NONE,        NEXT,   ">J") \
    X(FLOAD_0,         "fload_0",         0x22, 1, NONE,        NEXT,   ">F") \
    X(FLOAD_1,         "fload_1",         0x23, 1, NONE,        NEXT,   ">F") \
    X(FLOAD_2,         "fload_2",         0x24, 1, NONE,        NEXT,   ">F") \
    X(FLOAD_3,         "fload_3",         0x25, 1, NONE,        NEXT,   ">F") \
    X(DLOAD_0,         "dload_0",         0x26, 1, NONE,        NEXT,   ">D") \
    X(DLOAD_1,         "dload_1",         0x27, 1, NONE,        NEXT,   ">D") \
    X(DLOAD_2,         "dload_2",         0x28, 1, NONE,        NEXT,   ">D") \
    X(DLOAD_3,         "dload_3",         0x29, 1, NONE,        NEXT,   ">D") \
    X(ALOAD_0,         "aload_0",         0x2a, 1, NONE,        NEXT,   ">L") \
    X(ALOAD_1,         "aload_1",         0x2b, 1, NONE,        NEXT,   ">L") \
    X(ALOAD_2,         "aload_2",         0x2c, 1, NONE,        NEXT,   ">L") \
    X(ALOAD_3,         "aload_3",         0x2d, 1, NONE,        NEXT,   ">L") \
    X(IALOAD,          "iaload",          0x2e, 1, NONE,        NEXT,   "LI>I") \
    X(LALOAD,          "laload",          0x2f, 1, NONE,        NEXT,   "LI>J") \
    X(FALOAD,          "faload",          0x30, 1, NONE,        NEXT,   "LI>F") \
    X(DALOAD,          "daload",          0x31, 1, NONE,        NEXT,   "LI>D") \
    X(AALOAD,          "aaload",          0x32, 1, NONE,        NEXT,   "LI>L") \
    X(BALOAD,          "baload",          0x33, 1, NONE,        NEXT,   "LI>I") \
    X(CALOAD,          "caload",          0x34, 1, NONE,        NEXT,   "LI>I") \
    X(SALOAD,          "saload",          0x35, 1, NONE,        NEXT,   "LI>I") \
    X(ISTORE,          "istore",          0x36, 2, LOCAL,       NEXT,   "I>") \
    X(LSTORE,          "lstore",          0x37, 2, LOCAL,       NEXT,   "J>") \
    X(FSTORE,          "fstore",          0x38, 2, LOCAL,       NEXT,   "F>") \
    X(DSTORE,          "dstore",          0x39, 2, LOCAL,       NEXT,   "D>") \
    X(ASTORE,          "astore",          0x3a, 2, LOCAL,       NEXT,   "L>") \
    X(ISTORE_0,        "istore_0",        0x3b, 1, NONE,        NEXT,   "I>") \
    X(ISTORE_1,        "istore_1",        0x3c, 1, NONE,        NEXT,   "I>") \
    X(ISTORE_2,        "istore_2",        0x3d, 1, NONE,        NEXT,   "I>") \
    X(ISTORE_3,        "istore_3",        0x3e, 1, NONE,        NEXT,   "I>") \
    X(LSTORE_0,        "lstore_0",        0x3f, 1, NONE,        NEXT,   "J>") \
    X(LSTORE_1,        "lstore_1",        0x40, 1, NONE,        NEXT,   "J>") \
    X(LSTORE_2,        "lstore_2",        0x41, 1, NONE,        NEXT,   "J>") \
    X(LSTORE_3,        "lstore_3",        0x42, 1, NONE,        NEXT,   "J>") \
    X(FSTORE_0,        "fstore_0",        0x43, 1, NONE,        NEXT,   "F>") \
    X(FSTORE_1,        "fstore_1",        0x44, 1, NONE,        NEXT,   "F>") \
    X(FSTORE_2,        "fstore_2",        0x45, 1, NONE,        NEXT,   "F>") \
    X(FSTORE_3,        "fstore_3",        0x46, 1, NONE,        NEXT,   "F>") \
    X(DSTORE_0,        "dstore_0",        0x47, 1, NONE,        NEXT,   "D>") \
    X(DSTORE_1,        "dstore_1",        0x48, 1, NONE,        NEXT,   "D>") \
    X(DSTORE_2,        "dstore_2",        0x49, 1, NONE,        NEXT,   "D>") \
    X(DSTORE_3,        "dstore_3",        0x4a, 1, NONE,        NEXT,   "D>") \
    X(ASTORE_0,        "astore_0",        0x4b, 1, NONE,        NEXT,   "L>") \
    X(ASTORE_1,        "astore_1",        0x4c, 1, NONE,        NEXT,   "L>") \
    X(ASTORE_2,        "astore_2",        0x4d, 1, NONE,        NEXT,   "L>") \
    X(ASTORE_3,        "astore_3",        0x4e, 1, NONE,        NEXT,   "L>") \
    X(IASTORE,         "iastore",         0x4f, 1, NONE,        NEXT,   "LII>") \
    X(LASTORE,         "lastore",         0x50, 1, NONE,        NEXT,   "LIJ>") \
    X(FASTORE,         "fastore",         0x51, 1, NONE,        NEXT,   "LIF>") \
    X(DASTORE,         "dastore",         0x52, 1, NONE,        NEXT,   "LID>") \
    X(AASTORE,         "aastore",         0x53, 1, NONE,        NEXT,   "LIL>") \
    X(BASTORE,         "bastore",         0x54, 1, NONE,        NEXT,   "LII>") \
    X(CASTORE,         "castore",         0x55, 1, NONE,        NEXT,   "LII>") \
    X(SASTORE,         "sastore",         0x56, 1, NONE,        NEXT,   "LII>") \
    X(POP,             "pop",             0x57, 1, NONE,        NEXT,   "0>") \
    X(POP2,            "pop2",            0x58, 1, NONE,        NEXT,   "01>") \
    X(DUP,             "dup",             0x59, 1, NONE,        NEXT,   "0>00") \
    X(DUP_X1,          "dup_x1",          0x5a, 1, NONE,        NEXT,   "01>101") \
    X(DUP_X2,          "dup_x2",          0x5b, 1, NONE,        NEXT,   "012>2012") \
    X(DUP2,            "dup2",            0x5c, 1, NONE,        NEXT,   "01>0101") \
    X(DUP2_X1,         "dup2_x1",         0x5d, 1, NONE,        NEXT,   "012>12012") \
    X(DUP2_X2,         "dup2_x2",         0x5e, 1, NONE,        NEXT,   "0123>230123") \
    X(SWAP,            "swap",            0x5f, 1, NONE,        NEXT,   "01>10") \
    X(IADD,            "iadd",            0x60, 1, NONE,        NEXT,   "II>I") \
    X(LADD,            "ladd",            0x61, 1, NONE,        NEXT,   "JJ>J") \
    X(FADD,            "fadd",            0x62, 1, NONE,        NEXT,   "FF>F") \
    X(DADD,            "dadd",            0x63, 1, NONE,        NEXT,   "DD>D") \
    X(ISUB,            "isub",            0x64, 1, NONE,        NEXT,   "II>I") \
    X(LSUB,            "lsub",            0x65, 1, NONE,        NEXT,   "JJ>J") \
    X(FSUB,            "fsub",            0x66, 1, NONE,        NEXT,   "FF>F") \
    X(DSUB,            "dsub",            0x67, 1, NONE,        NEXT,   "DD>D") \
    X(IMUL,            "imul",            0x68, 1, NONE,        NEXT,   "II>I") \
    X(LMUL,            "lmul",            0x69, 1, NONE,        NEXT,   "JJ>J") \
    X(FMUL,            "fmul",            0x6a, 1, NONE,        NEXT,   "FF>F") \
    X(DMUL,            "dmul",            0x6b, 1, NONE,        NEXT,   "DD>D") \
    X(IDIV,            "idiv",            0x6c, 1, NONE,        NEXT,   "II>I") \
    X(LDIV,            "ldiv",            0x6d, 1, NONE,        NEXT,   "JJ>J") \
    X(FDIV,            "fdiv",            0x6e, 1, NONE,        NEXT,   "FF>F") \
    X(DDIV,            "ddiv",            0x6f, 1, NONE,        NEXT,   "DD>D") \
    X(IREM,            "irem",            0x70, 1, NONE,        NEXT,   "II>I") \
    X(LREM,            "lrem",            0x71, 1, NONE,        NEXT,   "JJ>J") \
    X(FREM,            "frem",            0x72, 1, NONE,        NEXT,   "FF>F") \
    X(DREM,            "drem",            0x73, 1, NONE,        NEXT,   "DD>D") \
    X(INEG,            "ineg",            0x74, 1, NONE,        NEXT,   "I>I") \
    X(LNEG,            "lneg",            0x75, 1, NONE,        NEXT,   "J>J") \
    X(FNEG,            "fneg",            0x76, 1, NONE,        NEXT,   "F>F") \
    X(DNEG,            "dneg",            0x77, 1, NONE,        NEXT,   "D>D") \
    X(ISHL,            "ishl",            0x78, 1, NONE,        NEXT,   "II>I") \
    X(LSHL,            "lshl",            0x79, 1, NONE,        NEXT,   "JI>J") \
    X(ISHR,            "ishr",            0x7a, 1, NONE,        NEXT,   "II>I") \
    X(LSHR,            "lshr",            0x7b, 1, NONE,        NEXT,   "JI>J") \
    X(IUSHR,           "iushr",           0x7c, 1, NONE,        NEXT,   "II>I") \
    X(LUSHR,           "lushr",           0x7d, 1, NONE,        NEXT,   "JI>J") \
    X(IAND,            "iand",            0x7e, 1, NONE,        NEXT,   "II>I") \
    X(LAND,            "land",            0x7f, 1, NONE,        NEXT,   "JJ>J") \
    X(IOR,             "ior",             0x80, 1, NONE,        NEXT,   "II>I") \
    X(LOR,             "lor",             0x81, 1, NONE,        NEXT,   "JJ>J") \
    X(IXOR,            "ixor",            0x82, 1, NONE,        NEXT,   "II>I") \
    X(LXOR,            "lxor",            0x83, 1, NONE,        NEXT,   "JJ>J") \
    X(IINC,            "iinc",            0x84, 3, IINC,        NEXT,   ">") \
    X(I2L,             "i2l",             0x85, 1, NONE,        NEXT,   "I>J") \
    X(I2F,             "i2f",             0x86, 1, NONE,        NEXT,   "I>F") \
    X(I2D,             "i2d",             0x87, 1, NONE,        NEXT,   "I>D") \
    X(L2I,             "l2i",             0x88, 1, NONE,        NEXT,   "J>I") \
    X(L2F,             "l2f",             0x89, 1, NONE,        NEXT,   "J>F") \
    X(L2D,             "l2d",             0x8a, 1, NONE,        NEXT,   "J>D") \
    X(F2I,             "f2i",             0x8b, 1, NONE,        NEXT,   "F>I") \
    X(F2L,             "f2l",             0x8c, 1, NONE,        NEXT,   "F>J") \
    X(F2D,             "f2d",             0x8d, 1, NONE,        NEXT,   "F>D") \
    X(D2I,             "d2i",             0x8e, 1, NONE,        NEXT,   "D>I") \
    X(D2L,             "d2l",             0x8f, 1, NONE,        NEXT,   "D>J") \
    X(D2F,             "d2f",             0x90, 1, NONE,        NEXT,   "D>F") \
    X(I2B,             "i2b",             0x91, 1, NONE,        NEXT,   "I>I") \
    X(I2C,             "i2c",             0x92, 1, NONE,        NEXT,   "I>I") \
    X(I2S,             "i2s",             0x93, 1, NONE,        NEXT,   "I>I") \
    X(LCMP,            "lcmp",            0x94, 1, NONE,        NEXT,   "JJ>I") \
    X(FCMPL,           "fcmpl",           0x95, 1, NONE,        NEXT,   "FF>I") \
    X(FCMPG,           "fcmpg",           0x96, 1, NONE,        NEXT,   "FF>I") \
    X(DCMPL,           "dcmpl",           0x97, 1, NONE,        NEXT,   "DD>I") \
    X(DCMPG,           "dcmpg",           0x98, 1, NONE,        NEXT,   "DD>I") \
    X(IFEQ,            "ifeq",            0x99, 3, BRANCH,      BRANCH, "I>") \
    X(IFNE,            "ifne",            0x9a, 3, BRANCH,      BRANCH, "I>") \
    X(IFLT,            "iflt",            0x9b, 3, BRANCH,      BRANCH, "I>") \
    X(IFGE,            "ifge",            0x9c, 3, BRANCH,      BRANCH, "I>") \
    X(IFGT,            "ifgt",            0x9d, 3, BRANCH,      BRANCH, "I>") \
    X(IFLE,            "ifle",            0x9e, 3, BRANCH,      BRANCH, "I>") \
    X(IF_ICMPEQ,       "if_icmpeq",       0x9f, 3, BRANCH,      BRANCH, "II>") \
    X(IF_ICMPNE,       "if_icmpne",       0xa0, 3, BRANCH,      BRANCH, "II>") \
    X(IF_ICMPLT,       "if_icmplt",       0xa1, 3, BRANCH,      BRANCH, "II>") \
    X(IF_ICMPGE,       "if_icmpge",       0xa2, 3, BRANCH,      BRANCH, "II>") \
    X(IF_ICMPGT,       "if_icmpgt",       0xa3, 3, BRANCH,      BRANCH, "II>") \
    X(IF_ICMPLE,       "if_icmple",       0xa4, 3, BRANCH,      BRANCH, "II>") \
    X(IF_ACMPEQ,       "if_acmpeq",       0xa5, 3, BRANCH,      BRANCH, "LL>") \
    X(IF_ACMPNE,       "if_acmpne",       0xa6, 3, BRANCH,      BRANCH, "LL>") \
    X(GOTO,            "goto",            0xa7, 3, BRANCH,      JUMP,   ">") \
    X(JSR,             "jsr",             0xa8, 3, BRANCH,      BRANCH, ">L") \
    X(RET,             "ret",             0xa9, 2, LOCAL,       END,    ">") \
    X(TABLESWITCH,     "tableswitch",     0xaa, 0, TABLE,       SWITCH, "I>") \
    X(LOOKUPSWITCH,    "lookupswitch",    0xab, 0, LOOKUP,      SWITCH, "I>") \
    X(IRETURN,         "ireturn",         0xac, 1, NONE,        END,    "I>") \
    X(LRETURN,         "lreturn",         0xad, 1, NONE,        END,    "J>") \
    X(FRETURN,         "freturn",         0xae, 1, NONE,        END,    "F>") \
    X(DRETURN,         "dreturn",         0xaf, 1, NONE,        END,    "D>") \
    X(ARETURN,         "areturn",         0xb0, 1, NONE,        END,    "L>") \
    X(RETURN,          "return",          0xb1, 1, NONE,        END,    ">") \
    X(GETSTATIC,       "getstatic",       0xb2, 3, POOL,        NEXT,   "?") \
    X(PUTSTATIC,       "putstatic",       0xb3, 3, POOL,        NEXT,   "?") \
    X(GETFIELD,        "getfield",        0xb4, 3, POOL,        NEXT,   "?") \
    X(PUTFIELD,        "putfield",        0xb5, 3, POOL,        NEXT,   "?") \
    X(INVOKEVIRTUAL,   "invokevirtual",   0xb6, 3, POOL,        NEXT,   "?") \
    X(INVOKESPECIAL,   "invokespecial",   0xb7, 3, POOL,        NEXT,   "?") \
    X(INVOKESTATIC,    "invokestatic",    0xb8, 3, POOL,        NEXT,   "?") \
    X(INVOKEINTERFACE, "invokeinterface", 0xb9, 5, INTERFACE,   NEXT,   "?") \
    X(INVOKEDYNAMIC,   "invokedynamic",   0xba, 5, DYNAMIC,     NEXT,   "?") \
    X(NEW,             "new",             0xbb, 3, POOL,        NEXT,   ">L") \
    X(NEWARRAY,        "newarray",        0xbc, 2, ARRAY_TYPE,  NEXT,   "I>L") \
    X(ANEWARRAY,       "anewarray",       0xbd, 3, POOL,        NEXT,   "I>L") \
    X(ARRAYLENGTH,     "arraylength",     0xbe, 1, NONE,        NEXT,   "L>I") \
    X(ATHROW,          "athrow",          0xbf, 1, NONE,        END,    "L>") \
    X(CHECKCAST,       "checkcast",       0xc0, 3, POOL,        NEXT,   "L>L") \
    X(INSTANCEOF,      "instanceof",      0xc1, 3, POOL,        NEXT,   "L>I") \
    X(MONITORENTER,    "monitorenter",    0xc2, 1, NONE,        NEXT,   "L>") \
    X(MONITOREXIT,     "monitorexit",     0xc3, 1, NONE,        NEXT,   "L>") \
    X(WIDE,            "wide",            0xc4, 0, WIDE,        NEXT,   "?") \
    X(MULTIANEWARRAY,  "multianewarray",  0xc5, 4, DIMENSIONS,  NEXT,   "?") \
    X(IFNULL,          "ifnull",          0xc6, 3, BRANCH,      BRANCH, "L>") \
    X(IFNONNULL,       "ifnonnull",       0xc7, 3, BRANCH,      BRANCH, "L>") \
    X(GOTO_W,          "goto_w",          0xc8, 5, BRANCH_WIDE, JUMP,   ">") \
    X(JSR_W,           "jsr_w",           0xc9, 5, BRANCH_WIDE, BRANCH, ">L")
// clang-format on

#define CF_AS_ENUM(id, mnemonic, byte, ...) CF_OP_##id = (byte),
typedef enum { CF_OPCODES(CF_AS_ENUM) } CfOpcode;
#undef CF_AS_ENUM

typedef struct {
    const char *mnemonic; /* NULL for a byte that is no opcode */
    const char *stack;
    uint8_t length;
    uint8_t operands; /* a CfOperands */
    uint8_t flow;     /* a CfFlow */
    /* What `stack` says, in slots, unless it is "?". */
    uint8_t pops, pushes;
    char pushed; /* the first character after the arrow, or 0 */
} CfOpInfo;

extern const CfOpInfo cf_op_info[256];

static inline bool cf_falls_through(CfOpcode opcode)
{
    return cf_op_info[opcode].flow <= CF_FLOW_BRANCH;
}
