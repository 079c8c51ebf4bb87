"""Classes that between them use every part of the format. As a script, it fills a folder."""

import random
import struct
import sys
from pathlib import Path

from assembler import (ABSTRACT, CLASS, DOUBLE, DYNAMIC, FIELD, FLOAT, INTEGER, INTERFACE_METHOD,
                       INVOKE_DYNAMIC, LONG, METHOD, METHOD_TYPE, MODULE, PACKAGE, PUBLIC, RETURN,
                       STATIC, STRING, Assembler, table, u2, u4)
from support import TESTS, compile_java
from support.cache import cached_folder

SAMPLE = TESTS / "classfile" / "java" / "Sample.java"
HOSTILE_TEXT = 'a"b\\l\033[31m\x07\u202e\u0085&amp;<b>{|}\ud800\0\'%s'


def compiled() -> Path:
    return compile_java(SAMPLE, options=["-parameters"])


def every_instruction() -> Assembler:
    """Each opcode once, and each wide form. It is well formed, though it would not verify."""
    c = Assembler("Instructions", version=49)
    field, array = u2(c.ref(FIELD, "Instructions", "f", "J")), u2(c.named(CLASS, "[[I"))
    method = u2(c.ref(METHOD, "a/B", "m", "(I)V"))
    operands = {0x10: b"\x80", 0x11: u2(-300), 0x12: bytes([c.entry(FLOAT, u4(0x80000000))]),
                0x13: u2(c.named(STRING, " two  ")), 0x14: u2(c.entry(LONG, u4(1 << 31, 0))),
                0x84: b"\x01\xff", 0xb9: u2(c.ref(INTERFACE_METHOD, "a/I", "m", "()V")) + b"\1\0",
                0xbb: u2(c.this), 0xbc: b"\x04", 0xbd: array, 0xc0: array, 0xc1: array,
                0xc5: array + b"\2", 0xc8: u4(0), 0xc9: u4(5)}
    local_opcodes = [*range(0x15, 0x1a), *range(0x36, 0x3b), 0xa9]
    for opcodes, value in [(local_opcodes, b"\5"), ([*range(0x99, 0xa9), 0xc6, 0xc7], u2(3)),
                           (range(0xb2, 0xb6), field), (range(0xb6, 0xb9), method)]:
        operands.update(dict.fromkeys(opcodes, value))
    code = b"\xaa\0\0\0" + u4(0, -1, 0, 0, 0) + b"\xab\0\0\0" + u4(0, 0)
    code += b"".join(bytes([opcode]) + operands.get(opcode, b"") for opcode in range(0xca)
                     if opcode not in (0xaa, 0xab, 0xba, 0xc4))
    code += b"".join(bytes([0xc4, opcode]) + u2(300) for opcode in local_opcodes)
    c.member(STATIC, "all", "()V", c.code(code + b"\xc4\x84" + u2(300, -9) + RETURN, locals=400))
    return c


def subroutines() -> Assembler:
    """Java 1.1's try and finally."""
    c = Assembler("Finally", version=45)
    c.minor = 3
    code = b"\xa8\0\x0a\xb1" + b"\x4c\xa8\0\x05\x2b\xbf" + b"\x4d\x1a\x99\0\x06\x84\0\1\xa9\2"
    c.member(STATIC, "run", "(I)V", c.code(code, [u2(0, 3, 4, 0)]), c.attribute("Synthetic"))
    return c


def dynamic_constants() -> Assembler:
    c = Assembler("Dynamic", version=55)
    method = c.ref(METHOD, "Dynamic", "make", "()V")
    handles = [c.handle(kind, c.ref(FIELD, "a/B", "f", "I")) for kind in range(1, 5)]
    handles += [c.handle(kind, method) for kind in range(5, 8)]
    handles += [c.handle(8, c.ref(METHOD, "a/B", "<init>", "()V")),
                c.handle(9, c.ref(INTERFACE_METHOD, "a/I", "m", "()V"))]
    inner, outer = (c.entry(DYNAMIC, u2(row, c.name_and_type("_", "I"))) for row in (0, 1))
    site = c.entry(INVOKE_DYNAMIC, u2(1, c.name_and_type("go", "()V")))
    loads = [*handles, outer, c.named(METHOD_TYPE, "(I)V")]
    code = b"".join(b"\x13" + u2(index) for index in loads) + b"\xba" + u2(site, 0) + RETURN
    c.member(STATIC, "make", "()V", c.code(code))
    arguments = [inner, c.this, c.entry(DOUBLE, u4(0, 1)), c.entry(INTEGER, u4(-1))]
    c.attributes.append(c.attribute("BootstrapMethods", table(
        [u2(handles[5], 0), u2(handles[5], len(arguments), *arguments)])))
    return c


def odd_names() -> Assembler:
    c = Assembler("pé/1st Class", version=52)
    names = ["a b", "é", "\U0001d4b3", "a\tb", "a\nb", 'q"\\', "a-b", "€", "a\u00adb", "\ud800",
             "a\1", "end ", HOSTILE_TEXT.replace(";", "").replace("[", "").replace("<b>", "")]
    for name in names:
        c.member(STATIC, name, "Ljava/lang/String;",
                 c.attribute("ConstantValue", u2(c.named(STRING, name))))
        variables = c.attribute("LocalVariableTable", u2(1, 0, 1, c.utf8(name), c.utf8("I"), 0))
        parameters = c.attribute("MethodParameters", b"\2" + u2(c.utf8(name), 0x9010, 0, 0))
        call = b"\xb8" + u2(c.ref(METHOD, f"p/{name}", name, "(II)V"))
        c.member(STATIC, name, "(II)V", c.code(call + RETURN, attributes=[variables]), parameters)
    c.named(STRING, HOSTILE_TEXT)
    return c


def odd_attributes() -> Assembler:
    c = Assembler("Attributes", version=50, access=0x1021 | 0x0104)
    unknown = [c.attribute("Custom", bytes(range(200, 200 + size))) for size in (0, 3, 16, 17, 32)]
    frames = [b"\xf7" + u2(0) + b"\5", b"\xfb" + u2(0), b"\xfe" + u2(0) + b"\0\2\3",
              b"\xff" + u2(0, 1) + b"\6" + u2(0)]
    maps = [c.attribute("StackMapTable", table(frames)),
            c.attribute("StackMap", table([u2(1, 1) + b"\1" + u2(1) + b"\7" + u2(c.this)]))]
    c.member(0x0801, "strict", "()V", c.code(b"\0" * 4 + RETURN, attributes=maps + unknown[:2]),
             c.attribute("Exceptions", u2(0)), unknown[1])
    c.member(0x0381, "native", "([[II)V", c.attribute("Deprecated"))
    for number, (descriptor, value) in enumerate([("C", 0x2028), ("C", 9), ("Z", 0), ("B", -1)]):
        c.member(0x2018, f"f{number}", descriptor,
                 c.attribute("ConstantValue", u2(c.entry(INTEGER, u4(value)))))
    inner = [u2(c.named(CLASS, f"Attributes${flags}"), c.this, c.utf8("In"), flags)
             for flags in (0x040a, 0x001c, 0x0609, 0x0401)]
    c.attributes += [*unknown, c.attribute("InnerClasses", table(inner)),
                     c.attribute("SourceDebugExtension", "\nSMAP \r\n\né\U0001d4b3\n".encode()),
                     c.attribute("EnclosingMethod", u2(c.parent, 0))]
    return c


def odd_signatures() -> Assembler:
    c = Assembler("Signatures", version=52, access=0x0601)
    signatures = ["<A:Ljava/lang/Object;B:TA;C::La/I;:La/J;>(TA;[[TB;)TC;^TA;^La/E<TB;>.F;",
                  "<A:Ljava/lang/Object;:La/I;>(La/B<*+[I-La/C<TA;>.D.E<*>;>;)V",
                  "([TA;La/B<[I>;)V"]
    for number, signature in enumerate(signatures):
        c.member(PUBLIC | ABSTRACT | 0x80, f"m{number}", "([I)V", c.signature(signature),
                 c.attribute("Exceptions", u2(1, c.parent)))
    c.member(STATIC, "<clinit>", "()V", c.code())
    c.attributes.append(c.signature("Ljava/lang/Object;"))
    return c


def module() -> Assembler:
    c = Assembler("module-info", version=53, access=0x8000, parent=None)
    other, package = c.named(MODULE, "x.y"), c.named(PACKAGE, "p/q")
    service, version = c.named(CLASS, "p/q/S$T"), c.utf8("1.0-é")
    packages = table([u2(package, 0x9000, 0), u2(package, 0, 2, other, other)])
    c.attributes += [
        c.attribute("Module", u2(c.named(MODULE, "m"), 0x9020, version)
                    + table([u2(other, 0x9060, version), u2(other, 0x40, 0)]) + packages * 2
                    + u2(1, service) + table([u2(service, 2, service, service)])),
        c.attribute("ModuleMainClass", u2(service)), c.attribute("ModuleResolution", u2(6)),
        c.attribute("ModulePackages", u2(1, package)), c.attribute("ModuleTarget", u2(0)),
        c.attribute("ModuleHashes", u2(c.utf8("MD5"), 1, other, 2) + b"\x0a\xff")]
    return c


def of_version(major: int, minor: int) -> Assembler:
    c = Assembler("Versioned", version=major, parent="java/lang/Record")
    c.minor = minor
    c.attributes += [c.attribute("Record", table([u2(c.utf8("x"), c.utf8("I"), 0)])),
                     c.attribute("PermittedSubclasses", u2(1, c.this))]
    return c


def numbers(seed: int, count: int) -> Assembler:
    """Floats and doubles: random bits, short decimals, whole numbers, powers, and neighbours."""
    c, generator = Assembler("Numbers"), random.Random(seed)
    for tag, real, whole, bits, decades in [(FLOAT, ">f", ">I", 32, 37),
                                            (DOUBLE, ">d", ">Q", 64, 300)]:
        for _ in range(count):
            digits = generator.randrange(1, 10 ** generator.randint(1, 8))
            value = generator.choice([
                digits * 10.0 ** generator.randint(-decades - 16, decades - 8),
                digits * 10.0 ** generator.randint(-12, 24), float(digits),
                2.0 ** generator.randint(-decades * 4, decades * 10 // 3),
                2.0 ** generator.randint(-30, 90), float(generator.getrandbits(63) >> digits % 40)])
            [near] = struct.unpack(whole, struct.pack(real, value))
            near += generator.choice([0, 0, 1, -1])
            pattern = generator.choice([near, near, near, generator.getrandbits(bits),
                                        generator.getrandbits(generator.randint(1, bits))])
            c.entry(tag, struct.pack(whole, pattern % 2 ** bits))
    for value in (0.0, -0.0, float("inf"), -float("inf"), float("nan"), 2e23, 1e7, 1e-3):
        c.entry(FLOAT, struct.pack(">f", value))
        c.entry(DOUBLE, struct.pack(">d", value))
    return c


def assembled() -> dict[str, bytes]:
    makers = [every_instruction, subroutines, dynamic_constants, odd_names, odd_attributes,
              odd_signatures, module]
    classes = {maker.__name__: maker() for maker in makers}
    classes["numbers"] = numbers(0, 20)
    for major, minor in [(58, 65535), (61, 65535), (69, 0), (70, 65535)]:
        classes[f"version_{major}_{minor}"] = of_version(major, minor)
    return {name: bytes(c) for name, c in classes.items()}


def specimens() -> list[Path]:
    """Shared files, which tests must not change."""
    classes = assembled()

    def fill(folder: Path) -> None:
        for name, data in classes.items():
            (folder / f"{name}.class").write_bytes(data)

    folders = [compiled(), cached_folder(classes.items(), fill)]
    return [file for folder in folders for file in sorted(folder.glob("*.class"))]


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for specimen in specimens():
        original = specimen.read_bytes()
        # fuzz_class.c picks its view by the minor version.
        for view in range(9):
            (corpus / f"{specimen.stem}-{view}").write_bytes(original[:4] + u2(view) + original[6:])
