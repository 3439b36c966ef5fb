package numbergame;

/** Guesses until its keeper says that each digit is in place. */
public abstract class SecretFinder {
    protected SecretKeeper secretKeeper;

    public SecretFinder(SecretKeeper secretKeeper) {
        this.secretKeeper = secretKeeper;
    }

    public final Number findSecretNumber() {
        while (true) {
            Number guess = makeAGuess();
            Similarity clue = secretKeeper.getSimilarity(guess);
            if (clue.getPositive() == secretKeeper.getNumDigits()) {
                return guess;
            }
            process(clue);
        }
    }

    protected abstract Number makeAGuess();

    protected abstract void process(Similarity similarity);
}
