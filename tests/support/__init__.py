"""What the tests and the benchmarks share."""

from .compilers import PROJECT_LIBRARIES, compile_c, compile_java
from .paths import BUILD, JAVA, JDK, MODE, MODVM, ROOT, TESTS, class_path, jar, tool
from .processes import Result, run

ENGINES = ("switch", "threaded", "jit")
COLLECTORS = ("generational", "g1like", "marksweep", "semispace")  # those that collect

__all__ = [
    "BUILD", "COLLECTORS", "ENGINES", "JAVA", "JDK", "MODE", "MODVM", "PROJECT_LIBRARIES", "ROOT",
    "TESTS", "Result", "class_path", "compile_c", "compile_java", "jar", "run", "tool",
]
