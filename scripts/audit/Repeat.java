// Runs a compiled Main on each NUL-ended input, in one JVM. A crash gives an empty output.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

public class Repeat {
    public static void main(String[] args) throws Exception {
        URL[] classes = {Path.of(args[0]).toUri().toURL()};
        PrintStream results = System.out;
        for (String input : new String(System.in.readAllBytes()).split("\0")) {
            ByteArrayOutputStream output = new ByteArrayOutputStream();
            System.setIn(new ByteArrayInputStream(input.getBytes()));
            System.setOut(new PrintStream(output));
            // A loader of its own gives each run fresh static fields.
            try (URLClassLoader loader = new URLClassLoader(classes, null)) {
                loader.loadClass("Main").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            } catch (InvocationTargetException crash) {
                output.reset();
            }
            results.print(output + "\0");
        }
        results.flush();
    }
}
