package numbergame;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Connects students' classes to guesswork. {@code finder CLASS} and {@code keeper CLASS} speak the
 * arena's protocol, and {@code calls} is the prompt of the grader java-classes. Their classes are
 * reached by name, so that one that is missing costs only its own checks.
 */
public final class Adapter {
    private static final int TRACE_LINES = 6;
    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));
    private static final PrintStream OUTPUT = System.out;
    private static final PrintStream ERRORS = System.err;

    private Adapter() {}

    public static void main(String[] arguments) {
        // Students' own prints and reads must not disturb the protocol.
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        System.setIn(InputStream.nullInputStream());
        Seeds.seedSharedGenerators();
        try {
            if (arguments[0].equals("finder")) {
                playFinder(arguments[1]);
            } else if (arguments[0].equals("keeper")) {
                playKeeper(arguments[1]);
            } else {
                takeCalls();
            }
        } catch (Throwable thrown) {
            describe(thrown, ERRORS);
            System.exit(1);
        }
        // A thread that a student has started must not keep the program alive.
        System.exit(0);
    }

    /** Ends a finder's game. It is an Error, so that a finder's own catch lets it pass. */
    private static final class GameOver extends Error {
        private static final long serialVersionUID = 1;
    }

    /** Passes each guess on to the referee. It holds no secret, so there is none to peek at. */
    private static final class RemoteKeeper extends SecretKeeper {
        private boolean isOver;
        private String[] nextRequest;

        RemoteKeeper(int numDigits) {
            super(numDigits);
        }

        @Override
        protected Similarity calculateSimilarity(Number guess) {
            if (!isOver) {
                answer(guess.asInt());
                nextRequest = request();
                isOver = nextRequest == null || !nextRequest[0].equals("clue");
            }
            if (isOver) {
                throw new GameOver();
            }
            return new Similarity(Integer.parseInt(nextRequest[1]), Integer.parseInt(nextRequest[2]));
        }
    }

    private static void playFinder(String name) throws Throwable {
        String[] request = request();
        while (request != null) {
            RemoteKeeper keeper = new RemoteKeeper(Integer.parseInt(request[2]));
            try {
                ((SecretFinder) create(name, SecretKeeper.class, keeper)).findSecretNumber();
            } catch (GameOver | RuntimeException thrown) {
                if (!keeper.isOver) {
                    describe(thrown, ERRORS);
                }
            }
            if (!keeper.isOver) {
                answer("inconsistent");
            }
            request = keeper.isOver ? keeper.nextRequest : request();
        }
    }

    private static void playKeeper(String name) throws Throwable {
        SecretKeeper keeper = null;
        for (String[] request = request(); request != null; request = request()) {
            if (request[0].equals("new")) {
                keeper = (SecretKeeper) create(name, int.class, Integer.parseInt(request[2]));
            } else {
                Similarity clue = keeper.getSimilarity(Integer.parseInt(request[1]));
                answer(clue.getPositive() + "," + clue.getNegative());
            }
        }
    }

    /** An entry looks like Java, but only its method's name and its numbers are read. */
    private static void takeCalls() throws IOException {
        SecretKeeper keeper = null;
        while (true) {
            OUTPUT.print(">> ");
            OUTPUT.flush();
            String entry = INPUT.readLine();
            if (entry == null) {
                return;
            }
            int[] numbers = Arrays.stream(entry.split("\\D+")).skip(1).mapToInt(Integer::parseInt).toArray();
            try {
                Object value;
                if (entry.startsWith("keeper = new ")) {
                    keeper = (SecretKeeper) create(entry.split("[ (]")[3], int.class, numbers[0]);
                    value = "a keeper";
                } else if (entry.startsWith("keeper.")) {
                    value = keeper.getSimilarity(numbers[0]);
                } else if (entry.contains(".isValid(")) {
                    value = call(numbers[0], "isValid", int.class, numbers[1]);
                } else if (entry.contains(".similarityWith(")) {
                    value = call(numbers[0], "similarityWith", Number.class, new Number(numbers[1]));
                } else {
                    value = new Number(numbers[0]).asInt();
                }
                if (value instanceof Similarity) {
                    value = ((Similarity) value).getPositive() + " + " + ((Similarity) value).getNegative() + " -";
                }
                answer("=> " + value);
            } catch (Throwable thrown) {
                describe(thrown, OUTPUT);
            }
        }
    }

    private static Object create(String name, Class<?> type, Object argument) throws Throwable {
        Constructor<?> constructor = Class.forName("numbergame." + name).getDeclaredConstructor(type);
        constructor.setAccessible(true);
        try {
            return constructor.newInstance(argument);
        } catch (InvocationTargetException wrapped) {
            throw wrapped.getCause();
        }
    }

    private static Object call(int number, String name, Class<?> type, Object argument) throws Throwable {
        Method method = Number.class.getDeclaredMethod(name, type);
        method.setAccessible(true);
        try {
            return method.invoke(new Number(number), argument);
        } catch (InvocationTargetException wrapped) {
            throw wrapped.getCause();
        }
    }

    /** The words of the referee's next line, or null after its last. */
    private static String[] request() {
        try {
            String line = INPUT.readLine();
            return line == null ? null : line.split("[ ,]");
        } catch (IOException closed) {
            return null;
        }
    }

    private static void answer(Object answer) {
        OUTPUT.println(answer);
        OUTPUT.flush();
    }

    /** With only those lines of the trace that are in the game's own classes. */
    private static void describe(Throwable thrown, PrintStream stream) {
        stream.println(thrown);
        Arrays.stream(thrown.getStackTrace())
                .filter(place -> place.getClassName().startsWith("numbergame."))
                .filter(place -> !place.getClassName().startsWith(Adapter.class.getName()))
                .limit(TRACE_LINES)
                .forEach(place -> stream.println("  at " + place));
        stream.flush();
    }
}
