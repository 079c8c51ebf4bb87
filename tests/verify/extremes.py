"""Methods of nearly 64 KB that are as costly to verify as the format allows."""

from classfile.assembler import CLASS, PUBLIC, STATIC, Assembler, table, u2, u4

MOST = 65535
RETURN = b"\xb1"
SET_LAST_LOCAL = b"\x03\xc4\x36" + u2(MOST - 1)
RETYPE_FIRST_LOCAL = b"\x0b\x43\x03\x3b"
OBJECT = 4
CAUGHT = b"\x07" + u2(OBJECT)


def build(version: int, code: bytes, handlers: list[bytes], frames: list[bytes]) -> Assembler:
    c = Assembler("Extreme", version)
    assert c.named(CLASS, "java/lang/Object") == OBJECT and 60_000 < len(code) <= MOST
    maps = [c.attribute("StackMapTable", table(frames))] if version > 49 else []
    c.member(PUBLIC | STATIC, "m", "()V", c.attribute(
        "Code", u2(MOST, MOST) + u4(len(code)) + code + table(handlers) + table(maps)))
    return c


def covered_stores(version: int, targets: int) -> Assembler:
    """Every local is in each handler's frame, and every row covers nearly every store."""
    body = SET_LAST_LOCAL + RETYPE_FIRST_LOCAL * ((MOST - 6 - targets) // 4) + RETURN
    rows = [u2(5 + n % 100, len(body), len(body) + n % targets, 0) for n in range(MOST)]
    first = b"\xff" + u2(len(body), MOST) + b"\0" * (MOST - 1) + b"\x01" + table([CAUGHT])
    frames = [first] + [b"\x40" + CAUGHT] * (targets - 1)
    return build(version, body + RETURN * targets, rows, frames)


def changing_joins(version: int) -> Assembler:
    """Each of thousands of joins has its own types for all the locals."""
    block = RETYPE_FIRST_LOCAL + b"\xa7\0\3"
    count = (MOST - 6) // len(block)
    first = b"\xff" + u2(4 + len(block) + 1, MOST - 1) + b"\0" * (MOST - 1) + u2(0)
    append, chop = b"\xfc" + u2(len(block) - 1) + b"\x00", b"\xfa" + u2(len(block) - 1)
    return build(version, SET_LAST_LOCAL + block * count + RETURN, [],
                 [first] + [[append, chop][n % 2] for n in range(count - 1)])


def nested_subroutines() -> Assembler:
    """Thousands of subroutines, each of which calls the next."""
    return build(49, b"\xa8\0\3\x57" * 16_000 + RETURN, [], [])


# Each with whether it passes. The others are refused as too complex.
EXTREMES = {
    "one handler, checked": (lambda: covered_stores(61, 1), True),
    "one handler, inferred": (lambda: covered_stores(49, 1), True),
    "1000 handlers, checked": (lambda: covered_stores(61, 1000), True),
    "100 handlers, inferred": (lambda: covered_stores(49, 100), True),
    "30000 handlers, checked": (lambda: covered_stores(61, 30_000), False),
    "30000 handlers, inferred": (lambda: covered_stores(49, 30_000), False),
    "9000 joins, checked": (lambda: changing_joins(61), False),
    "9000 joins, inferred": (lambda: changing_joins(49), False),
    "16000 subroutines": (nested_subroutines, False),
}
