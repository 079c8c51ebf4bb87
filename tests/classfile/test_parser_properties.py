"""Properties that hold for any input, tried on seeded mutations of good classes."""

import json
import random
import re
from collections import Counter

import pytest

from assembler import ABSTRACT, PUBLIC, STATIC, Assembler, archive, save, u2
from parity import oracle
from specimens import specimens

SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(2, 8))]
VERSIONS = [45, 47, 48, 49, 50, 51, 52, 55, 60, 61]


def mutate(generator: random.Random, original: bytes) -> bytes:
    data = bytearray(original)
    if generator.random() < 0.3:
        data[4:8] = u2(0, generator.choice(VERSIONS))
    for _ in range(generator.choice([0, 1, 1, 1, 1, 2])):
        at = generator.randrange(len(data) - 1)
        data[at] = generator.choice([data[at] ^ 1 << generator.randrange(8), 0, data[at + 1],
                                     (data[at] + generator.choice([-1, 1])) % 256,
                                     generator.choice(b"./;[<>()VLJ$")])
    if generator.random() < 0.02:
        del data[generator.randrange(len(data)):]
    return bytes(data)


def mutants(seed: int, count: int) -> list[bytes]:
    generator = random.Random(seed)
    originals = [file.read_bytes() for file in specimens()]
    return [mutate(generator, generator.choice(originals)) for _ in range(count)]


def as_jar(tmp_path, classes):
    entries = {f"{number}.class": bytes(data) for number, data in enumerate(classes)}
    return save(tmp_path / "classes.jar", archive(entries, compression=0))


def assert_verdicts_agree(driver, jar) -> None:
    theirs = oracle("Verdicts", jar).stdout.splitlines()
    ours = driver("verdicts", jar).check().stdout.splitlines()
    # Of two faults in one file, either may be met first, so a module is just a refusal.
    verdicts = [[line.split()[0].replace("module", "format") for line in pair]
                for pair in zip(theirs, ours, strict=True)]
    wrong = [f"{number}.class: HotSpot: {theirs[number]}; ours: {ours[number]}"
             for number, (want, got) in enumerate(verdicts) if want not in (got, "unknown")]
    assert not wrong, "\n".join([f"{len(wrong)} differ", *wrong[:30]])
    counts = Counter(want for want, _ in verdicts)
    assert min(counts["ok"], counts["format"]) > len(verdicts) // 20


@pytest.mark.parametrize("seed", SEEDS)
def test_mutants_get_hotspots_verdicts(driver, tmp_path, seed):
    assert_verdicts_agree(driver, as_jar(tmp_path, mutants(seed, 20000)))


def random_declarations(generator: random.Random) -> Assembler:
    """Flags and names, whose rules depend on the version."""
    def flags(*likely: int) -> int:
        access = generator.choice(likely)
        for _ in range(generator.choice([0, 0, 1, 1, 2])):
            access ^= 1 << generator.randrange(16)
        return access

    def name() -> str:
        return "".join(generator.choices("ab/$1é\u0301-<\0\1 ", [20, 20] + [1] * 10, k=3))

    c = Assembler(name(), generator.choice(VERSIONS), flags(0x21, 0x421, 0x601, 0x201))
    access = flags(PUBLIC, PUBLIC | STATIC, PUBLIC | ABSTRACT, 0x19, 2)
    if generator.random() < 0.3:
        c.member(access, name(), generator.choice(["I", f"[L{name()};"]))
    else:
        c.member(access, generator.choice([name(), name(), "<init>", "<clinit>"]),
                 generator.choice(["()V", "()V", "()I", "(I)V", f"(L{name()};)V"]),
                 *([c.code()] if bool(access & 0x500) == (generator.random() < 0.1) else []))
    return c


@pytest.mark.parametrize("seed", SEEDS)
def test_flags_and_names_get_hotspots_verdicts(driver, tmp_path, seed):
    generator = random.Random(seed)
    assert_verdicts_agree(driver, as_jar(tmp_path, (random_declarations(generator)
                                                    for _ in range(15000))))


def random_attributes(generator: random.Random) -> Assembler:
    """A few attributes in any place, at times repeated, at times of the wrong length."""
    c = Assembler(version=generator.choice(VERSIONS), access=generator.choice([0x21, 0x21, 0x31]))
    text, variable = u2(c.utf8("I")), u2(0, 1, c.utf8("x"), c.utf8("I"), 0)
    inner = [u2(c.this, c.parent, 0, 1), u2(c.this, 0, 0, 1), u2(c.parent, c.this, 0, 0)]
    contents = {
        "ConstantValue": [u2(c.entry(3, b"\0" * 4)), text], "Synthetic": [b""], "Deprecated": [b""],
        "Signature": [text], "SourceFile": [text], "SourceDebugExtension": [b"\xff"],
        "Exceptions": [u2(1, c.parent)], "EnclosingMethod": [u2(c.parent, 0), u2(0, 0)],
        "InnerClasses": [u2(2) + first + second for first in inner for second in inner],
        "NestHost": [u2(c.parent)], "NestMembers": [u2(0), u2(1, c.parent)], "Record": [u2(0)],
        "PermittedSubclasses": [u2(0), u2(1, c.parent)], "BootstrapMethods": [u2(0)],
        "MethodParameters": [b"\0", b"\1" + u2(999, 0)], "AnnotationDefault": [b"?"],
        "RuntimeVisibleAnnotations": [u2(9)], "RuntimeInvisibleAnnotations": [u2(0)],
        "RuntimeVisibleTypeAnnotations": [u2(0)], "RuntimeVisibleParameterAnnotations": [b"\0"],
        "StackMapTable": [u2(0), b"?"], "LineNumberTable": [u2(1, 0, 1), u2(1, 1, 1)],
        "LocalVariableTable": [u2(0), u2(1) + variable, u2(2) + variable * 2],
        "LocalVariableTypeTable": [u2(0), u2(1) + variable, u2(2) + variable * 2],
    }
    names = generator.choice([generator.sample(list(contents), 2), list(contents)[-2:]])
    chosen = []
    for name in generator.choices(names, k=generator.randint(1, 3)):
        surplus = b"\0" * (generator.random() < 0.05)
        chosen.append(c.attribute(name, generator.choice(contents[name]) + surplus))
    places = [[] for _ in range(4)]
    generator.choice(places).extend(chosen)
    c.attributes += places[0]
    c.member(generator.choice([0, STATIC]), "f", "I", *places[1])
    c.member(STATIC, "m", "()V", c.code(attributes=places[2]), *places[3])
    return c


@pytest.mark.parametrize("seed", SEEDS)
def test_attributes_get_hotspots_verdicts(driver, tmp_path, seed):
    generator = random.Random(seed)
    assert_verdicts_agree(driver, as_jar(tmp_path, (random_attributes(generator)
                                                    for _ in range(10000))))


@pytest.mark.parametrize("seed", SEEDS)
def test_hex_shows_every_byte_once(cfdump, tmp_path, seed):
    classes = mutants(seed, 500)
    listings = re.split("^Classfile .*",
                        cfdump("--hex", as_jar(tmp_path, classes)).stdout, flags=re.M)
    for data, listing in zip(classes, listings[1:], strict=True):
        rows = re.findall("^[0-9a-f]{6} ((?: [0-9a-f]{2})+)", listing, re.M)
        assert bytes.fromhex("".join(rows)) == data


@pytest.mark.parametrize("seed", SEEDS)
def test_json_is_valid_and_names_the_fault(cfdump, tmp_path, seed):
    result = cfdump("--json", as_jar(tmp_path, mutants(seed, 1000)))
    objects = [json.loads(line) for line in result.stdout.splitlines()]
    assert len(objects) == 1000
    assert sum("error" in each for each in objects) == len(result.stderr.splitlines()) > 100


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("command", ["cfdump", "cfdump -c -l -constants", "cfdump --cfg",
                                     "cpdump --uses", "cpdump --unused --json", "cpdump --graph"])
def test_damage_is_reported_with_its_offset(run_tool, tmp_path, command, seed):
    result = run_tool(*command.split(), as_jar(tmp_path, mutants(seed, 2000)))
    assert result.returncode == 1
    assert all(
        re.search(r"\.class: .* byte offset \d+", line) for line in result.stderr.splitlines())
    assert not re.search("[\udc80-\udcff]", result.stdout), "the output is not UTF-8"
