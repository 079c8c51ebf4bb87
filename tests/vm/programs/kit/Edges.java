package kit;

import java.util.List;

/** The values at which arithmetic, conversions and short encodings change their behaviour. */
public final class Edges {
    public static final List<Integer> INTS = List.of(0, 1, -1, 2, 3, 5, -7, 8, 31, 32, 33, 63, 64,
            127, 128, -128, -129, 255, 256, 32767, 32768, -32768, -32769, 65535, 65536, 16777217,
            0x12345678, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1);

    public static final List<Long> LONGS = List.of(0L, 1L, -1L, 2L, -7L, 63L, 64L, 255L, 32768L,
            0x7fff_ffffL, 0x8000_0000L, -0x8000_0000L, -0x8000_0001L, 0xffff_ffffL, 1L << 32,
            0x1_0000_0001L, 0x20_0000_2000_0001L, 0x0123_4567_89ab_cdefL, 1L << 62, Long.MAX_VALUE,
            Long.MIN_VALUE, Long.MIN_VALUE + 1);

    public static final List<Float> FLOATS = List.of(0f, -0f, 1f, -1f, 2f, 0.5f, -0.5f, 0.49999997f,
            2.5f, -3.75f, 0.1f, 0x1p23f, 0x1p31f, -0x1p31f, 0x1p63f, -0x1p63f, Float.MIN_VALUE,
            Float.MIN_NORMAL, Float.MAX_VALUE, 1 / 0f, -1 / 0f, Float.NaN);

    public static final List<Double> DOUBLES = List.of(0d, -0d, 1d, -1d, 2d, 0.5, -0.5,
            0.49999999999999994, 2.5, -3.75, 0.1, 0x1p52, 2147483647.5, 0x1p31, -2147483648.5,
            0x1p63, -0x1p63, 1e39, 1e-46, Double.MIN_VALUE, Double.MAX_VALUE, 1 / 0d, -1 / 0d,
            Double.NaN);

    /** The values of the type whose descriptor is I, J, F or D. */
    public static List<? extends Number> of(char type) {
        return switch (type) {
            case 'I' -> INTS;
            case 'J' -> LONGS;
            case 'F' -> FLOATS;
            case 'D' -> DOUBLES;
            default -> throw new IllegalArgumentException("not a number: " + type);
        };
    }
}
