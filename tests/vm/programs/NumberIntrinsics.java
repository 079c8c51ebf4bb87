// Math, the bit methods of the boxes, and BigInteger, on edge values.
// test: core stress=300 -XX:-OmitStackTraceInFastThrow
import static kit.Kit.*;
import java.math.BigInteger;
import java.util.*;
import java.util.function.DoubleBinaryOperator;
import kit.*;

public class NumberIntrinsics {
    static final String EXACT_MATH = "abs.*|m(in|ax)|.*Exact|floor.*|ceil|rint|round|sqrt|signum"
            + "|copySign|multiply.*|ulp|next.*|getExponent|scalb|IEEEremainder|to.*";

    /** Math may be off by an ulp, where StrictMath may be off by another. */
    static void near(String name, DoubleBinaryOperator loose, DoubleBinaryOperator strict) {
        List<String> far = new ArrayList<>();
        for (double a : Edges.DOUBLES) {
            for (double b : Edges.DOUBLES) {
                double got = loose.applyAsDouble(a, b), wanted = strict.applyAsDouble(a, b);
                boolean isNear = wanted != 0 && Math.abs(got - wanted) <= 2 * Math.ulp(wanted);
                if (Double.compare(got, wanted) != 0 && !isNear) far.add(a + " " + b);
                Checksum.add(wanted);
            }
        }
        show(name + " is far from StrictMath at", far);
        Checksum.report("strict " + name);
    }

    /** Lengths on both sides of the thresholds for Karatsuba, Toom-Cook and squaring. */
    static List<BigInteger> bigs(int... lengths) {
        Random random = new Random(1);
        List<BigInteger> all = new ArrayList<>(List.of(BigInteger.ZERO, BigInteger.ONE));
        for (int bits : lengths) {
            all.add(BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
            all.add(new BigInteger(bits, random).setBit(bits - 1).negate());
        }
        return all;
    }

    public static void main(String[] args) throws Exception {
        Sweep numbers = new Sweep(1000).with(int.class, Edges.INTS).with(long.class, Edges.LONGS)
                .with(float.class, Edges.FLOATS).with(double.class, Edges.DOUBLES)
                .withEach(short.class, (short) 0, (short) -2, (short) 0x1280, Short.MIN_VALUE)
                .withEach(char.class, '\0', '7', 'a', ' ', '\u00b5', '\u00ff', '\u0100', '\uffff');
        numbers.run(Math.class, EXACT_MATH);
        numbers.run(StrictMath.class, "sqrt|m(in|ax)|abs");
        for (Class<?> box : List.of(Integer.class, Long.class, Short.class)) {
            numbers.run(box, ".*Bit|bitCount|numberOf.*|reverse.*|rotate.*|signum|compare.*"
                    + "|.*Unsigned|hashCode|valueOf|m(in|ax)");
        }
        numbers.run(Float.class, "floatTo.*|intBitsToFloat|is.*|compare");
        numbers.run(Double.class, "doubleTo.*|longBitsToDouble|is.*|compare");
        numbers.run(Character.class, "isDigit|is(Low|Upp)erCase|isWhitespace|reverseBytes");
        numbers.run(Objects.class, "checkIndex");
        new Sweep(150).with(float.class, Edges.FLOATS).with(double.class, Edges.DOUBLES)
                .run(Math.class, "fma");

        near("sin", (a, b) -> Math.sin(a), (a, b) -> StrictMath.sin(a));
        near("cos", (a, b) -> Math.cos(a), (a, b) -> StrictMath.cos(a));
        near("tan", (a, b) -> Math.tan(a), (a, b) -> StrictMath.tan(a));
        near("exp", (a, b) -> Math.exp(a), (a, b) -> StrictMath.exp(a));
        near("log", (a, b) -> Math.log(a), (a, b) -> StrictMath.log(a));
        near("log10", (a, b) -> Math.log10(a), (a, b) -> StrictMath.log10(a));
        near("pow", Math::pow, StrictMath::pow);
        near("atan2", Math::atan2, StrictMath::atan2);

        new Sweep(400).with(BigInteger.class, bigs(31, 32, 33, 64, 96, 640, 672, 2592, 4128, 7712))
                .withEach(int.class, 0, 1, 2, 5, 31, 32, 33, -1, -33)
                .run(BigInteger.class, "multiply|add|subtract|divide|mod|shift.*");
        new Sweep(200).with(BigInteger.class, bigs(32, 33, 64, 160, 256))
                .withEach(int.class, 0, 2, 7).run(BigInteger.class, "modPow|pow|gcd");
        for (BigInteger big : bigs(33, 640, 672, 4128, 6944)) Checksum.add(big.multiply(big));
        Checksum.report("squares");
        for (int bits = 40; bits < 1400; bits += 32) {
            List<BigInteger> some = bigs(bits, bits / 3 + 33);
            for (BigInteger a : some) {
                for (BigInteger b : some) Checksum.add(a.multiply(b).shiftLeft(bits % 31).shiftRight(bits % 29).toByteArray());
                BigInteger exponent = BigInteger.valueOf(1000 + bits);
                if (a.bitLength() > 1) Checksum.add(some.get(3).modPow(exponent, a.abs().setBit(0)).toByteArray());
            }
        }
        Checksum.add(bigs(50_000).get(3).multiply(bigs(100).get(2)).toByteArray());
        Checksum.report("products of each length");
        for (int power = 0; power <= 22; power++) Checksum.add(Math.log10(Double.parseDouble("1e" + power)));
        Checksum.report("exact logarithms");
    }
}
