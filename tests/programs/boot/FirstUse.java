// helper
// javac: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.Security;
import java.security.interfaces.ECPublicKey;
import java.text.MessageFormat;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import jdk.internal.misc.Unsafe;

/**
 * Sets the properties that it is given as KEY=VALUE, and then prints what depends on the time zones, the locale data and
 * the security settings. Its last line tells for which of those it was given the snapshot's objects.
 */
public class FirstUse {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final Date DATE = new Date(1_719_835_200_000L);

    /** A static field, and what it held before its class was initialised. */
    record Witness(String label, Class<?> owner, long offset, Object early) {
        static Witness of(String label, String className, String field) throws ReflectiveOperationException {
            Class<?> owner = Class.forName(className, false, null);
            long offset = UNSAFE.staticFieldOffset(owner.getDeclaredField(field));
            return new Witness(label, owner, offset, UNSAFE.getReference(owner, offset));
        }

        boolean isKept() {
            return early != null && early == UNSAFE.getReference(owner, offset);
        }
    }

    /** A provider of one more zone. */
    public static class Moon extends ZoneRulesProvider {
        @Override protected Set<String> provideZoneIds() { return Set.of("Moon/Base"); }
        @Override protected ZoneRules provideRules(String id, boolean forCaching) { return ZoneOffset.ofHours(3).getRules(); }
        @Override protected NavigableMap<String, ZoneRules> provideVersions(String id) { return new TreeMap<>(); }
    }

    private static void show(Callable<?> value) {
        try {
            System.out.println(value.call());
        } catch (Exception | Error e) {
            System.out.println(e.getClass());
        }
    }

    private static void zones() {
        show(() -> DATE + " " + TimeZone.getDefault().useDaylightTime() + " " + TimeZone.getTimeZone("EST").getRawOffset());
        show(() -> Arrays.stream(TimeZone.getAvailableIDs()).filter(id -> id.startsWith("Europe/Par")).toList());
        show(() -> ZoneId.getAvailableZoneIds().stream().filter(id -> id.matches("Europe/Par.*|Moon.*")).sorted().toList());
        show(() -> Instant.EPOCH.atZone(ZoneId.systemDefault()));
    }

    private static void locales() {
        for (Locale locale : List.of(Locale.getDefault(), Locale.US, Locale.ROOT, Locale.GERMANY)) {
            show(() -> new MessageFormat("{0,number} {1,date,full} {1,time,full}", locale).format(new Object[] {1234.5, DATE}));
            show(() -> NumberFormat.getCurrencyInstance(locale).format(-1.5) + Calendar.getInstance(locale).getFirstDayOfWeek());
            show(() -> DateTimeFormatter.ofLocalizedDateTime(FormatStyle.MEDIUM).withLocale(locale).withZone(ZoneOffset.UTC)
                    .format(DATE.toInstant()) + new SimpleDateFormat(" G MMM EEE a", locale).format(DATE));
        }
    }

    private static void security() {
        show(() -> Security.getProperty("keystore.type") + " " + Security.getProperty("added"));
        show(() -> Arrays.toString(MessageDigest.getInstance("SHA1").digest()) + new SecureRandom().getAlgorithm());
        show(() -> ((ECPublicKey) KeyPairGenerator.getInstance("EC").generateKeyPair().getPublic()).getParams());
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        List<Witness> witnesses = List.of(Witness.of("zones", "sun.util.calendar.ZoneInfoFile", "regions"),
                Witness.of("rules", "java.time.zone.ZoneRulesProvider", "ZONES"),
                Witness.of("locales", "sun.util.locale.provider.LocaleProviderAdapter", "adapterCache"),
                Witness.of("names", "sun.security.util.SecurityProviderConstants", "aliasesMap"),
                Witness.of("settings", "java.security.Security", "props"));
        for (String argument : args) System.setProperty(argument.split("=", 2)[0], argument.split("=", 2)[1]);
        zones();
        locales();
        security();
        List<String> kept = new ArrayList<>();
        for (Witness witness : witnesses)
            if (witness.isKept()) kept.add(witness.label);
        System.out.println("kept: " + String.join(" ", kept));
    }
}
