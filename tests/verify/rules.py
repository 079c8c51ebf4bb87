"""A method for each rule of verification, on each side of the rule.

The method is in T, which extends p/Base, which extends p/Root; Sibling extends p/Base too.
Each row has the verdicts at versions 61, 50 and 49: . passes, V is a VerifyError, F a
ClassFormatError and N a NoClassDefFoundError.
"""

import sys
from pathlib import Path

from classfile.assembler import ABSTRACT, CLASS, PUBLIC, STATIC, Assembler, save, u2
from listing import add_method

VERSIONS = (61, 50, 49)
ERRORS = {".": "", "V": "VerifyError", "F": "ClassFormatError", "N": "NoClassDefFoundError"}
PROTECTED, INTERFACE = 0x4, 0x200
O, OBJECT, THROWABLE = "Ljava/lang/Object;", "java/lang/Object", "java/lang/Throwable"
NEW, INIT = f"new {OBJECT}", f"invokespecial {OBJECT} <init> ()V"
SUPER = "invokespecial p/Base <init> ()V"
SWITCH = "iconst_0; byte 0xab {} 0 0 0 27 0 0 0 2 0 0 0 {} 0 0 0 27 0 0 0 2 0 0 0 27; frame;" \
    "return"

RULES = {
    # The static constraints
    "unknown opcode": ("VVV", "()V", "byte 0xfe; return"),
    "incomplete instruction": ("VVV", "()V", "return; byte 0x11 0"),
    "wide nop": ("VVV", "()V", "byte 0xc4 0 0 0; return"),
    "wide locals": ("...", "()V", "locals 300; lconst_0; wide lstore 298; wide lload 298; return"),
    "store past the locals": ("VVV", "()V", "lconst_0; lstore 7; return"),
    "load past the locals": ("VVV", "()V", "iload 8; return"),
    "branch into an instruction": ("VVV", "()V", "bipush 0; goto 1"),
    "branch past the end": ("VVV", "()V", "goto 3"),
    "falls off the end": ("VVV", "()V", "nop"),
    "dead code of wrong types": ("V..", "()V", "return; frame; iadd; return"),
    "dead code with a bad operand": ("VVV", "()V", "return; frame; new #0; return"),
    "wrong kind of constant": ("VVV", "()V", "getstatic #1; return"),
    "ldc2_w of a string": ("VVV", "()V", 'ldc2_w "s"; return'),
    "ldc of a class": ("...", "()Ljava/lang/Class;", "ldc T; areturn"),
    "sorted switch": ("...", "()V", SWITCH.format("0 0", 1)),
    "unsorted switch": ("VVV", "()V", SWITCH.format("0 0", 2)),
    "padding in a switch": (".VV", "()V", SWITCH.format("0 9", 1)),
    "bad array type": ("VVV", "()V", "iconst_0; newarray 3; return"),
    "new of an array": ("VVV", "()V", "new [I; return"),
    "255 dimensions": ("...", "()V", f"iconst_0; anewarray {'[' * 254}I; return"),
    "256 dimensions": ("VVV", "()V", f"iconst_0; anewarray {'[' * 255}I; return"),
    "too many lengths": ("VVV", "()V", "iconst_0; iconst_0; multianewarray [I 2; return"),
    "wrong argument count": ("VVV", "()V", "aconst_null; invokeinterface 2 Face f ()V; return"),
    "constructor called virtually": ("VVV", "()V", "aconst_null; invokevirtual T <init> ()V"),
    "static interface method": (".VV", "()V", "invokestatic imethod Face f ()V; return"),
    "variable inside an instruction": ("F..", "()V", "bipush 0; return; variable 1 2"),

    # Locals and the stack
    "underflow": ("VVV", "()V", "pop; return"),
    "overflow": ("VVV", "()V", "stack 1; lconst_0; return"),
    "overflow by dup": ("VVV", "()V", "stack 1; iconst_0; dup; return"),
    "float for int": ("VVV", "()V", "fconst_0; ineg; return"),
    "double for long": ("VVV", "()V", "dconst_0; lneg; return"),
    "unset local": ("VVV", "()V", "iload_0; return"),
    "int as reference": ("VVV", "(I)V", "aload_0; return"),
    "iinc of a float": ("VVV", "(F)V", "iinc 0 1; return"),
    "low half overwritten": ("VVV", "(J)V", "iconst_0; istore_0; lload_0; return"),
    "high half overwritten": ("VVV", "(J)V", "iconst_0; istore_1; lload_0; return"),
    "reference under a long": ("VVV", f"(I{O})V", "lconst_0; lstore_0; aload_1; return"),
    "pop of half a long": ("VVV", "()V", "lconst_0; pop; return"),
    "pop2 across a long": ("VVV", "()V", "lconst_0; iconst_0; pop2; return"),
    "swap of a long": ("VVV", "()V", "lconst_0; swap; return"),
    "dup_x1 into a long": ("VVV", "()V", "lconst_0; iconst_0; dup_x1; return"),
    "dup_x2 under a long": ("...", "()I", "lconst_0; iconst_0; dup_x2; pop; pop2; ireturn"),
    "dup2_x1 of a long": ("...", "()J", "iconst_0; lconst_0; dup2_x1; pop2; pop; lreturn"),
    "dup2_x2 of two": ("...", "()D", "lconst_0; dconst_0; dup2_x2; pop2; pop2; dreturn"),
    "pop of top": ("V..", "()V", "iconst_0; frame | top; pop; return"),
    "value from void": ("VVV", "()V", "iconst_0; ireturn"),
    "no value": ("VVV", "()I", "return"),
    "wrong value": ("VVV", "()F", "iconst_0; ireturn"),
    "int for boolean": ("...", "()Z", "iconst_5; ireturn"),

    # Arrays
    "baload of booleans": ("...", "([Z)I", "aload_0; iconst_0; baload; ireturn"),
    "caload of shorts": ("VVV", "([S)I", "aload_0; iconst_0; caload; ireturn"),
    "aaload of ints": ("VVV", "([I)V", "aload_0; iconst_0; aaload; return"),
    "aaload of arrays": ("...", "([[I)[I", "aload_0; iconst_0; aaload; areturn"),
    "aaload of null": ("...", "()[I", "aconst_null; iconst_0; aaload; areturn"),
    "aastore of anything": ("...", "([[I)V", "aload_0; iconst_0; aload_0; aastore; return"),
    "length of an object": ("VVV", f"({O})I", "aload_0; arraylength; ireturn"),
    "field of an array": ("V..", "([I)I", "aload_0; getfield [I length I; ireturn"),

    # Stack maps and joins
    "no frame at a target": ("V..", "()V", "goto x; x: return"),
    "no frame after a return": ("V..", "()V", "return; return"),
    "frame too narrow": ("V..", "(I)V", "goto x; x: frame F; return"),
    "frame too deep": ("V..", "()V", "nop; frame | I; return"),
    "frame forgets a local": ("V..", "(I)I", "nop; frame top; iload_0; ireturn"),
    "frame inside an instruction": ("V..", "()V", "bipush 0; return; map 0001 01"),
    "chop of a long": ("...", "(IJ)I", "nop; iload_0; ireturn; map 0001 fa0001"),
    "chop of too many": ("F..", "(I)V", "nop; return; map 0001 f90001"),
    "append": ("...", "()J", "lconst_0; lstore_0; lload_0; lreturn; map 0001 fc000204"),
    "frame with too many locals": ("F..", "()V", "locals 1; nop; frame J; return"),
    "uninitialized without a new": ("F..", "()V", "nop; frame new@0; return"),
    "reserved frame type": ("FF.", "()V", "nop; return; map 0001 800001"),
    "unknown type in a frame": ("FF.", "()V", "nop; return; map 0001 4109"),
    "frame names no class": ("FF.", "()V", "nop; return; map 0001 41070001"),
    "stack map cut short": ("FF.", "()V", "nop; return; map 0002 01"),
    "stack map too long": ("FF.", "()V", "return; map 0000 00"),
    "empty stack map": ("...", "()V", "return; map"),
    "heights differ": ("VVV", "(I)V", "iload_0; ifeq x; iconst_0; x: frame I; return"),
    "stack types differ": ("VVV", "(I)V", "fconst_0; iload_0; ifeq x; pop; iconst_0;"
                           "x: frame I | I; return"),
    "local differs, unused": ("...", "(I)V", "iload_0; ifeq x; fconst_0; fstore_0; x: frame;"
                              "return"),
    "local differs in a loop": ("VVV", "(I)V", "x: frame I; iload_0; fconst_0; fstore_0; ifeq x;"
                                "return"),

    # Handlers
    "handler": ("...", "(I)I", f"a: nop; b: iconst_0; ireturn; h: frame I | {THROWABLE}; iload_0;"
                "ireturn; catch a b h"),
    "handler without a frame": ("V..", "()V", "a: return; h: athrow; catch a h h"),
    "handler without room": ("VVV", "()V", "stack 0; a: return; h: frame; return; catch a h h"),
    "handler at the start": ("VFF", "()V", "a: frame; return; b: catch a b a"),
    "range splits an instruction": ("FFF", "()V", "bipush 0; return; catch 1 2 2"),
    "catch of a string": ("VVV", "()V", f"a: return; h: frame | {OBJECT}; return;"
                          "catch a h h java/lang/String"),
    "catch of a missing class": ("NNN", "()V", f"a: return; h: frame | {OBJECT}; return;"
                                 "catch a h h Gone"),
    "second row of a handler": ("V..", "()V", "a: nop; b: return; h: frame | java/lang/Error;"
                                "athrow; catch a h h java/lang/Error; catch b h h"),
    "store ends the range": ("...", "(I)I", "a: fconst_0; fstore_0; b: iconst_0; ireturn;"
                             f"h: frame I | {THROWABLE}; iload_0; ireturn; catch a b h"),
    "store inside the range": ("VVV", "(I)I", "a: fconst_0; fstore_0; iconst_0; b: ireturn;"
                               f"h: frame I | {THROWABLE}; iload_0; ireturn; catch a b h"),
    "store between two ranges": ("VVV", "(I)I", "a: nop; b: fconst_0; fstore_0; c: iconst_0;"
                                 f"ireturn; h: frame I | {THROWABLE}; iload_0; ireturn;"
                                 "catch a b h; catch c h h"),
    "throw of an object": ("VVV", f"({O})V", "aload_0; athrow"),

    # Uninitialised objects
    "constructed": ("...", f"(){O}", f"{NEW}; dup; astore_0; {INIT}; aload_0; areturn"),
    "returned raw": ("VVV", f"(){O}", f"{NEW}; areturn"),
    "cast raw": ("VVV", "()V", f"{NEW}; checkcast T; return"),
    "compared raw": ("..V", "()V", f"{NEW}; dup; if_acmpeq x; x: frame; return"),
    "locked raw": ("..V", "()V", f"{NEW}; monitorenter; return"),
    "constructed twice": ("VVV", "()V", f"{NEW}; dup; {INIT}; {INIT}; return"),
    "constructor of another class": ("VVV", "()V", f"new T; {INIT}; return"),
    "the other new": ("VVV", f"(){O}", f"{NEW}; {NEW}; {INIT}; areturn"),
    "raw across a branch": ("...", "()V", f"n: {NEW}; goto x; x: frame | new@n; {INIT}; return"),
    "raw in a loop": ("...", "()V", f"n: {NEW}; x: frame | new@n; nop; goto x"),
    "raw local in a loop": ("...", "()V", f"n: {NEW}; astore_0; x: frame new@n; nop; goto x"),
    "earlier object of a new": ("VVV", "()V", f"aconst_null; astore_0; n: frame new@n; {NEW};"
                                f"aload_0; swap; astore_0; {INIT}; goto n"),
    "super constructor": ("...", "<init>()V", f"aload_0; {SUPER}; return"),
    "no super constructor": ("VVV", "<init>()V", "return"),
    "constructor that throws": ("...", "<init>()V", "aconst_null; athrow"),
    "grandparent's constructor": ("VVV", "<init>()V", f"aload_0; {INIT}; return"),
    "super constructor on one path": ("VVV", "<init>(I)V", f"iload_1; ifeq x; aload_0; {SUPER};"
                                      "x: frame; return"),
    "super constructor is caught": ("VVV", "<init>()V", f"aload_0; a: {SUPER}; b: return;"
                                    f"h: frame | {THROWABLE}; return; catch a b h"),
    "super constructor is retried": ("VVV", "<init>()V", f"aload_0; a: {SUPER}; b: return;"
                                     f"h: frame this | {THROWABLE}; aload_0; {SUPER}; return;"
                                     "catch a b h"),
    "own field set early": ("...", "<init>()V", f"aload_0; aconst_null; putfield T own {O};"
                            f"aload_0; {SUPER}; return"),
    "own field read early": ("VVV", "<init>()V", f"aload_0; getfield T own {O}; athrow"),
    "inherited field set early": ("VVV", "<init>()V", "aload_0; iconst_0; putfield T f I;"
                                  f"aload_0; {SUPER}; return"),
    "this stored early": ("V..", "<init>()V", f"aload_0; aload_0; putfield T own {O}; aload_0;"
                          f"{SUPER}; return"),

    # Protected members, and invokespecial
    "protected field of this": ("...", "m()I", "aload_0; getfield p/Base f I; ireturn"),
    "protected field of null": ("...", "()I", "aconst_null; getfield p/Base f I; ireturn"),
    "protected field read": ("VVV", "(LSibling;)I", "aload_0; getfield p/Base f I; ireturn"),
    "protected field written": ("VVV", "(Lp/Base;)V", "aload_0; iconst_0; putfield p/Base f I;"
                                "return"),
    "protected field of a stranger": ("...", "(LSibling;)I", "aload_0; getfield Sibling f I;"
                                      "ireturn"),
    "protected method": ("VVV", "(Lp/Root;)V", "aload_0; invokevirtual p/Root g ()V; return"),
    "protected constructor": ("VVV", "()V", f"new p/Base; {SUPER}; return"),
    "clone of an object": ("VVV", f"({O})V", f"aload_0; invokevirtual {OBJECT} clone (){O};"
                           "return"),
    "clone of an array": ("...", "([I)V", f"aload_0; invokevirtual {OBJECT} clone (){O}; return"),
    "finalize of an array": ("VVV", "([I)V", f"aload_0; invokevirtual {OBJECT} finalize ()V;"
                             "return"),
    "special call of an ancestor": ("...", "m()V", "aload_0; invokespecial p/Root g ()V; return"),
    "special call of a stranger": ("VVV", "m()V", "aload_0; invokespecial Sibling g ()V; return"),
    "special call on a stranger": ("VVV", "(LSibling;)V", "aload_0; invokespecial p/Root g ()V;"
                                   "return"),
    "direct interface": (".VV", "m()V", "aload_0; invokespecial imethod Face f ()V; return"),
    "indirect interface": ("VVV", "m()V", "aload_0; invokespecial imethod java/io/Closeable f ()V;"
                           "return"),

    # The order of loading
    "arguments": ("...", "(LSibling;Ljava/lang/Integer;Ljava/lang/Error;)V", "aload_0; aload_1;"
                  f"aload_2; invokevirtual p/Root h (Ljava/lang/Number;L{THROWABLE};)V; return"),
    "holder and value": ("...", "(LSibling;Ljava/lang/Integer;)V", "aload_0; aload_1;"
                         "putfield p/Root h Ljava/lang/Number;; return"),

    # Subroutines
    "subroutine": ("V..", "()V", "jsr s; return; s: astore_0; ret 0"),
    "subroutine keeps other locals": ("V..", "(I)F", "jsr s; iload_0; i2f; fstore_0; jsr s;"
                                      "fload_0; freturn; s: astore_1; ret 1"),
    "subroutine sets a local": ("V..", "()I", "jsr s; iload_0; ireturn; s: astore_1; iconst_0;"
                                "istore_0; ret 1"),
    "subroutine spoils a local": ("VVV", "(I)I", "jsr s; iload_0; ireturn; s: astore_1; fconst_0;"
                                  "fstore_0; ret 1"),
    "subroutine spoils half a long": ("VVV", "(J)J", "jsr s; lload_0; lreturn; s: astore_1; ret 1"),
    "subroutine spoils in a handler": ("VVV", "(I)I", "jsr s; iload_0; ireturn; s: astore_1;"
                                       "a: fconst_0; fstore_0; aconst_null; athrow; h: pop; ret 1;"
                                       "catch a h h"),
    "return address loaded": ("VVV", "()V", "jsr s; return; s: astore_0; aload_0; return"),
    "ret of a reference": ("VVV", f"({O})V", "ret 0"),
    "ret after returning": ("VVV", "()V", "jsr s; ret 0; s: astore_0; ret 0"),
    "two rets": ("VVV", "(I)V", "jsr s; return; s: astore_1; iload_0; ifeq x; ret 1; x: ret 1"),
    "recursive subroutine": ("VVV", "()V", "jsr s; return; s: astore_0; jsr s; ret 0"),
    "ret from two levels": ("V..", "()V", "jsr s; return; s: astore_0; jsr t; iadd; t: astore_1;"
                            "ret 0"),
    "return address stored late": ("V..", "()V", "jsr s; return; s: nop; astore_0; jsr t; iadd;"
                                   "t: astore_1; ret 0"),
    "subroutine left by goto": ("V..", "()V", "x: jsr s; return; s: pop; goto x"),
    "jsr at the end": ("VVV", "()V", "goto x; s: astore_0; ret 0; x: jsr s"),
    "raw object in a subroutine": ("VVV", "()V", f"{NEW}; jsr s; {INIT}; return; s: astore_0;"
                                   "ret 0"),
    "dead code after a jsr": ("V..", "()V", "jsr s; iadd; e: return; s: astore_0; jsr t; goto u;"
                              "t: astore_1; jsr u; goto e; u: astore_2; ret 2"),
}


def subject(version: int, head: str, listing: str) -> Assembler:
    c = Assembler("T", version, parent="p/Base")
    c.interfaces.append(u2(c.named(CLASS, "Face")))
    c.member(0, "own", O)
    return add_method(c, head, listing)


def write_library(folder: Path) -> Path:
    root, base = Assembler("p/Root"), Assembler("p/Base", parent="p/Root")
    root.member(PROTECTED, "f", "I")
    root.member(PROTECTED | ABSTRACT, "g", "()V")
    base.member(PROTECTED, "<init>", "()V", base.code(b"\x01\xbf"))
    face = Assembler("Face", access=PUBLIC | INTERFACE | ABSTRACT)
    face.member(PUBLIC | STATIC, "f", "()V", face.code())
    for name, c in {"p/Root": root, "p/Base": base, "Face": face,
                    "Sibling": Assembler("Sibling", parent="p/Base")}.items():
        save(folder / f"{name}.class", c)
    return folder


def write_rules(folder: Path) -> Path:
    for name, (_, head, listing) in RULES.items():
        for version in VERSIONS:
            save(folder / f"{name} {version}.class", subject(version, head, listing))
    return folder


if __name__ == "__main__":
    write_rules(Path(sys.argv[1]))
    write_library(Path(sys.argv[2]))
