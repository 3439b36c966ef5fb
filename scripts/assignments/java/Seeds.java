package numbergame;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/** Makes a student's chance follow from GUESSWORK_SEED, so that the same work gets the same mark. */
public final class Seeds {
    private static final String SEED = System.getenv("GUESSWORK_SEED");
    private static final SplittableRandom SOURCE =
            SEED == null ? new SplittableRandom() : new SplittableRandom(Long.parseUnsignedLong(SEED));

    private Seeds() {}

    /** The assignment puts a call of this into each {@code new Random()}. */
    public static synchronized long next() {
        return SOURCE.nextLong();
    }

    /** Those behind Math.random, Collections.shuffle and ThreadLocalRandom. */
    static void seedSharedGenerators() {
        try {
            Class<?> holder = Class.forName("java.lang.Math$RandomNumberGeneratorHolder");
            ((Random) field(holder, "randomNumberGenerator").get(null)).setSeed(next());
            field(Collections.class, "r").set(null, new Random(next()));
            ThreadLocalRandom.current();
            field(Thread.class, "threadLocalRandomSeed").setLong(Thread.currentThread(), next());
        } catch (ReflectiveOperationException | RuntimeException closed) {
            // A Java that hides these leaves them unseeded, which right work still passes.
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
