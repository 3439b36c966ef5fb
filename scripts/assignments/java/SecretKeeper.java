package numbergame;

/** Answers guesses, and counts them. */
public abstract class SecretKeeper {
    private final int numDigits;
    private int numQueries;

    public SecretKeeper(int numDigits) {
        this.numDigits = numDigits;
    }

    public final int getNumDigits() {
        return numDigits;
    }

    public final Similarity getSimilarity(int guess) {
        return getSimilarity(new Number(guess));
    }

    public final Similarity getSimilarity(Number guess) {
        numQueries++;
        return calculateSimilarity(guess);
    }

    public final int getNumQueries() {
        return numQueries;
    }

    protected abstract Similarity calculateSimilarity(Number guess);
}
