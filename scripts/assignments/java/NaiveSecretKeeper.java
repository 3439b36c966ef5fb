package numbergame;

/** Keeps the secret that it is given. */
public class NaiveSecretKeeper extends SecretKeeper {
    private final Number secret;

    public NaiveSecretKeeper(int numDigits, Number secret) {
        super(numDigits);
        this.secret = secret;
    }

    @Override
    protected Similarity calculateSimilarity(Number guess) {
        return secret.similarityWith(guess);
    }
}
