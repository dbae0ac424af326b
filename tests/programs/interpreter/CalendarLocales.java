// flags: --add-exports java.base/sun.util.locale.provider=ALL-UNNAMED
import java.util.*;
import java.util.spi.LocaleServiceProvider;

/** Whether a provider of calendar data supports a locale agrees with the list of those that it has. */
public class CalendarLocales {
    static final Locale[] LOCALES = {Locale.ROOT, Locale.ENGLISH, Locale.US, Locale.UK, Locale.FRANCE, Locale.GERMAN,
        tag("he-IL"), tag("iw"), tag("zz"), tag("en-ZZ"), tag("und-US"), tag("en-001"), tag("fil"), tag("en-Cyrl-US"),
        tag("en-US-custom"), tag("en-US-u-fw-mon"), tag("ja-JP-x-lvariant-JP")};

    static Locale tag(String text) { return Locale.forLanguageTag(text); }

    static void check(LocaleServiceProvider provider) {
        List<Locale> available = Arrays.stream(provider.getAvailableLocales()).map(Locale::stripExtensions).toList();
        for (Locale locale : LOCALES)
            Check.equal(locale + " " + available.contains(locale.stripExtensions()), locale + " " + provider.isSupportedLocale(locale));
        Check.fails(NullPointerException.class, () -> provider.isSupportedLocale(null));
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) throws Exception {
        Class<?> type = Class.forName("sun.util.locale.provider.LocaleProviderAdapter$Type");
        Object cldr = Enum.valueOf((Class) type, "CLDR");
        Class<?> adapters = type.getDeclaringClass();
        check((LocaleServiceProvider) adapters.getMethod("getCalendarDataProvider").invoke(adapters.getMethod("forType", type).invoke(null, cldr)));
        Set<String> few = Set.of("en", "fr-FR", "de-DE", "zz");
        for (Set<String> tags : List.of(few, new HashSet<>(few), new TreeSet<>(few), new HashSet<String>(), Set.<String>of()))
            check((LocaleServiceProvider) Class.forName("sun.util.locale.provider.CalendarDataProviderImpl")
                    .getConstructor(type, Set.class).newInstance(cldr, tags));
        Check.equal(Calendar.SUNDAY, Calendar.getInstance(Locale.US).getFirstDayOfWeek());
        Check.equal(Calendar.MONDAY, Calendar.getInstance(Locale.FRANCE).getFirstDayOfWeek());
    }
}
