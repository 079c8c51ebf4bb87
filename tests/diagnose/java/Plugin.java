/** Hoard loads it in a loader of its own. */
public class Plugin {
    static final Runnable ACTION = () -> {};
}
