package fuzz;

/** What random code calls with invokeinterface. */
public interface Face {
    int $tag();

    default long $scaled(long by) { return $tag() * by; }
}
