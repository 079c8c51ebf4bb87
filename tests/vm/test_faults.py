"""After a fault in a mapped file, the VM goes on at the next instruction, as objdump sees it."""

import re

from support import BUILD, ROOT, TESTS, compile_c, run

ACCESS = re.compile(r"^ *\w+:\t([0-9a-f ]+)\t(?!.*\b(?:lea|nop|prefetch|xlat|f[a-z]))\w.*\(%",
                    re.MULTILINE)


def test_skips_each_access_in_the_vm_and_the_c_library(tmp_path):
    skip = compile_c(TESTS / "vm" / "faults" / "skip.c", ROOT / "libvm/jdk/x86_64/faults.c",
                     output=tmp_path / "skip", flags=[f"-I{ROOT}/libvm"])
    libc = run("cc", "-print-file-name=libc.so.6").check().stdout.strip()
    listing = run("objdump", "-d", "--insn-width=15", libc, BUILD / "lib/jvmkit/libjvm.so").check()
    accesses = sorted({code.strip() for code in ACCESS.findall(listing.stdout)})
    lengths = run(skip, input="\n".join(accesses) + "\n").check().stdout.split()
    assert len(accesses) > 10_000
    assert [code for code, length in zip(accesses, lengths, strict=True)
            if len(code.split()) != int(length)] == []
