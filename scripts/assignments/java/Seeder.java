import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/**
 * Fills a folder for {@code --patch-module java.base}, so that a compiled program's chance follows from GUESSWORK_SEED.
 *
 * <p>Java's generators take their seeds from the clock of {@code System}. The folder gets copies of this JDK's own
 * generators, which ask a class of ours in its place.
 */
public final class Seeder {
    private static final String CLOCK = "java/lang/System";

    /** This name has the length of the other, so nothing moves in a class file. */
    private static final String FIXED_CLOCK = "java/util/Seeded";

    private static final String FIXED_CLOCK_SOURCE = String.join("\n",
            "package java.util;",
            "public final class Seeded {",
            "    public static long nanoTime() {",
            "        return Long.parseUnsignedLong(System.getenv(\"GUESSWORK_SEED\")) * 0x9e3779b97f4a7c15L;",
            "    }",
            "    public static long currentTimeMillis() { return 0; }",
            "}");

    private static final String[] GENERATORS = {"java/util/Random.class", "java/util/concurrent/ThreadLocalRandom.class"};

    private Seeder() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        Files.createDirectories(folder.resolve("java/util/concurrent"));
        Path source = Files.writeString(folder.resolve(FIXED_CLOCK + ".java"), FIXED_CLOCK_SOURCE);
        String[] options = {"--patch-module", "java.base=" + folder, "-d", folder.toString(), source.toString()};
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, options) != 0) {
            System.exit(1);
        }
        for (String generator : GENERATORS) {
            try (InputStream original = Object.class.getResourceAsStream("/" + generator)) {
                String bytes = new String(original.readAllBytes(), StandardCharsets.ISO_8859_1);
                Files.writeString(folder.resolve(generator), bytes.replace(CLOCK, FIXED_CLOCK), StandardCharsets.ISO_8859_1);
            }
        }
    }
}
