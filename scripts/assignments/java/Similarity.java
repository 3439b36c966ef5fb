package numbergame;

/** A clue: the digits in place, and the shared digits out of place. */
public class Similarity {
    private final int positive;
    private final int negative;

    public Similarity(int positive, int negative) {
        this.positive = positive;
        this.negative = negative;
    }

    public int getPositive() {
        return positive;
    }

    public int getNegative() {
        return negative;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Similarity
                && ((Similarity) other).positive == positive
                && ((Similarity) other).negative == negative;
    }

    @Override
    public int hashCode() {
        return 31 * positive + negative;
    }

    @Override
    public String toString() {
        return positive + " + " + negative + " -";
    }
}
