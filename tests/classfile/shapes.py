"""Valid programs that are large in one way each. Each has a class Main with a main method."""

from classfile.assembler import (ABSTRACT, CLASS, FIELD, INTERFACE_METHOD, METHOD, PUBLIC, RETURN,
                                 STATIC, STRING, Assembler, table, u2)

OBJECT, OBJECT_TYPE = "java/lang/Object", "Ljava/lang/Object;"
INTERFACE = PUBLIC | ABSTRACT | 0x200
TAKES_OBJECT, MAIN = f"({OBJECT_TYPE})V", "([Ljava/lang/String;)V"
ALOAD_0, ALOAD_1, ASTORE_1, DUP, IFNULL = b"\x2a", b"\x2b", b"\x4c", b"\x59", b"\xc6"
LDC_W, PUTFIELD, NEW = b"\x13", b"\xb5", b"\xbb"
INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE = b"\xb6", b"\xb7", b"\xb8", b"\xb9"

Classes = dict[str, Assembler]


def new(c: Assembler, name: str) -> bytes:
    return (NEW + u2(c.named(CLASS, name)) + DUP
            + INVOKESPECIAL + u2(c.ref(METHOD, name, "<init>", "()V")))


def method(c: Assembler, name: str, descriptor: str, body: bytes, access: int = PUBLIC) -> None:
    c.member(access, name, descriptor, c.code(body + RETURN))


def constructible(name: str, parent: str = OBJECT, *interfaces: str) -> Assembler:
    c = Assembler(name, parent=parent)
    c.interfaces = [u2(c.named(CLASS, each)) for each in interfaces]
    method(c, "<init>", "()V", ALOAD_0 + INVOKESPECIAL + u2(c.ref(METHOD, parent, "<init>", "()V")))
    return c


def huge_class(count: int) -> Classes:
    """Each method has its own field and string, and lends a new object to another."""
    c = constructible("Main")
    for n in range(count):
        c.member(0, f"f{n}", OBJECT_TYPE)
        call = c.ref(METHOD, "Main", f"m{(n + 1) * 7 % count}", TAKES_OBJECT)
        method(c, f"m{n}", TAKES_OBJECT,
               new(c, "Main") + DUP + LDC_W + u2(c.named(STRING, f"text {n}"))
               + PUTFIELD + u2(c.ref(FIELD, "Main", f"f{n}", OBJECT_TYPE))
               + INVOKESTATIC + u2(call), PUBLIC | STATIC)
    method(c, "main", MAIN, b"".join(ALOAD_0 + INVOKESTATIC
                                     + u2(c.ref(METHOD, "Main", f"m{n}", TAKES_OBJECT))
                                     for n in range(count)), PUBLIC | STATIC)
    return {"Main": c}


def long_method(count: int) -> Classes:
    """Each of `count` lines may put a new object at the head of a list."""
    c = constructible("Main")
    c.member(0, "next", OBJECT_TYPE)
    link = (new(c, "Main") + DUP + ALOAD_1
            + PUTFIELD + u2(c.ref(FIELD, "Main", "next", OBJECT_TYPE)) + ASTORE_1)
    step = ALOAD_0 + IFNULL + u2(3 + len(link)) + link
    frames = [b"\xfc" + u2(2 + len(step)) + b"\x07" + u2(c.named(CLASS, OBJECT))]
    frames += [bytes([len(step) - 1])] * (count - 1)
    lines = [u2(2 + n * len(step), n + 1) for n in range(count)]
    c.member(PUBLIC | STATIC, "main", MAIN,
             c.code(ALOAD_0 + ASTORE_1 + step * count + RETURN,
                    attributes=[c.attribute("StackMapTable", table(frames)),
                                c.attribute("LineNumberTable", table(lines))]))
    return {"Main": c}


def deep_hierarchy(levels: int) -> Classes:
    """Each class overrides one method, and adds another and a field. Main is the lowest."""
    names = [f"C{n}" for n in range(levels - 1)] + ["Main"]
    classes = {}
    for n, (name, parent) in enumerate(zip(names, [OBJECT, *names])):
        c = classes[name] = constructible(name, parent)
        c.member(0, f"f{n}", "I")
        method(c, "run", TAKES_OBJECT, b"")
        method(c, f"m{n}", "()V", ALOAD_0 + new(c, name)
               + INVOKEVIRTUAL + u2(c.ref(METHOD, names[0], "run", TAKES_OBJECT)))
    method(c, "main", MAIN, b"".join(
        new(c, name) + INVOKEVIRTUAL + u2(c.ref(METHOD, name, f"m{n}", "()V"))
        for n, name in enumerate(names)), PUBLIC | STATIC)
    return classes


def wide_hierarchy(count: int) -> Classes:
    """Each class implements one interface, and calls the next through it."""
    names = ["Main"] + [f"C{n}" for n in range(1, count)]
    classes = {"Task": Assembler("Task", access=INTERFACE)}
    classes["Task"].member(PUBLIC | ABSTRACT, "run", TAKES_OBJECT)
    for name, following in zip(reversed(names), [names[0], *reversed(names)]):
        c = classes[name] = constructible(name, OBJECT, "Task")
        call = (new(c, following) + ALOAD_0 + INVOKEINTERFACE
                + u2(c.ref(INTERFACE_METHOD, "Task", "run", TAKES_OBJECT)) + b"\2\0")
        method(c, "run", TAKES_OBJECT, call)
    method(c, "main", MAIN, call, PUBLIC | STATIC)
    return classes


def files(classes: Classes) -> dict[str, bytes]:
    return {f"{name}.class": bytes(c) for name, c in classes.items()}
