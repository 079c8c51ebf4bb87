"""Times features of the language and the VM in steady state, beside the stock java.

Each figure is the best sample of 0.4 s, in nanoseconds for a call that works on so many items.
"""

from bench_intrinsics import main

if __name__ == "__main__":
    main(("Features", "Services"), __doc__)
