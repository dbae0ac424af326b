import java.util.*;
import org.yaml.snakeyaml.*;

public class Deployments {
    public static void main(String[] args) {
        var random = new Random(1);
        long sum = 0;
        for (int file = Integer.parseInt(args[0]); file > 0; file--) {
            var services = new LinkedHashMap<String, Object>();
            var limits = new TreeMap<>(Map.of("memory", "512Mi", "processors", 0.5, "restart", true)); // Becomes an anchor.
            for (int i = 0; i < 40; i++) {
                var environment = new TreeMap<String, Object>();
                for (int n = random.nextInt(12); n > 0; n--) environment.put("OPTION_" + n, n % 2 == 0 ? random.nextInt() : "yes: " + n);
                services.put("service-" + i, new TreeMap<>(Map.of(
                    "image", "images/app:" + random.nextInt(99), "limits", limits, "environment", environment,
                    "ports", List.of(8000 + i, random.nextInt(65536)), "script", "cd /srv\n./start --workers " + random.nextInt(8) + "\n")));
            }
            var options = new DumperOptions();
            options.setDefaultFlowStyle(file % 3 == 0 ? DumperOptions.FlowStyle.FLOW : DumperOptions.FlowStyle.BLOCK);
            var yaml = new Yaml(options);
            String text = yaml.dump(services);
            if (!services.equals(yaml.load(text))) throw new AssertionError(text);
            sum = sum * 31 + text.hashCode();
        }
        System.out.println(sum);
    }
}
