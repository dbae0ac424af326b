package jdk.internal.vm;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.Security;
import java.text.DateFormatSymbols;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.text.spi.DateFormatProvider;
import java.time.zone.ZoneRulesProvider;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.spi.CalendarDataProvider;
import java.util.spi.CalendarNameProvider;
import java.util.spi.CurrencyNameProvider;
import java.util.spi.TimeZoneNameProvider;
import jdk.internal.misc.Unsafe;
import jdk.internal.util.StaticProperty;
import sun.util.calendar.ZoneInfoFile;
import sun.util.locale.provider.CalendarDataUtility;
import sun.util.locale.provider.LocaleProviderAdapter;
import sun.util.locale.provider.LocaleServiceProviderPool;
import sun.util.resources.LocaleData;
import sun.util.spi.CalendarProvider;

/** The Java parts of the presets that src/jdk/snapshot_rules.c lists: what fills one, and what it takes for granted. */
final class Presets {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static Class<?> localeData;
    private static long zoneClock;

    private Presets() { }

    private static long offsetOf(Class<?> owner, String staticField) throws NoSuchFieldException {
        return UNSAFE.staticFieldOffset(owner.getDeclaredField(staticField));
    }

    static void findZoneClock() throws NoSuchFieldException {
        zoneClock = offsetOf(ZoneInfoFile.class, "CURRT");
    }

    /** ZoneInfoFile notes when it was initialised, to tell which changes of a zone's offset are still to come. */
    static boolean setZoneClock() {
        UNSAFE.putLong(ZoneInfoFile.class, zoneClock, System.currentTimeMillis() / 1000);
        return true;
    }

    static boolean hasNoZoneProvider() {
        return !ServiceLoader.load(ZoneRulesProvider.class, ClassLoader.getSystemClassLoader()).iterator().hasNext();
    }

    /** The settings are empty if the library's own reading was skipped: see jdk_skipped_by_presets. */
    static void fillSecuritySettings() throws IOException, NoSuchFieldException {
        UNSAFE.ensureClassInitialized(Security.class);
        Properties settings = (Properties) UNSAFE.getReference(Security.class, offsetOf(Security.class, "props"));
        if (settings.isEmpty()) {
            try (InputStream in = new FileInputStream(StaticProperty.javaHome() + "/conf/security/java.security")) {
                settings.load(in);
            }
            System.getProperty("java.security.properties"); // Reading it makes it a premise.
            UNSAFE.putReference(Security.class, offsetOf(Security.class, "initialSecurityProperties"), settings.clone());
        }
    }

    /** Before JDK 22 the class is outside java.base, and so -ea applies to it. */
    static boolean curvesHaveNoAssertions() throws ClassNotFoundException {
        return !Class.forName("sun.security.ec.ECOperations", false, ClassLoader.getPlatformClassLoader()).desiredAssertionStatus();
    }

    /** Fills the caches of the locale providers, for the locales that java.base has itself. */
    static void fillLocales() {
        localeData = findLocaleData();
        for (Locale locale : List.of(Locale.ROOT, Locale.ENGLISH, Locale.US)) {
            DecimalFormatSymbols.getInstance(locale);
            NumberFormat.getInstance(locale);
            DateFormatSymbols.getInstance(locale);
            CalendarDataUtility.retrieveFirstDayOfWeek(locale);
            CalendarDataUtility.retrieveMinimalDaysInFirstWeek(locale);
            CalendarDataUtility.retrieveJavaTimeFieldValueNames("gregory", Calendar.MONTH, Calendar.LONG, locale);
            for (var service : List.of(CalendarProvider.class, CalendarDataProvider.class, CalendarNameProvider.class,
                    CurrencyNameProvider.class, DateFormatProvider.class, TimeZoneNameProvider.class)) {
                LocaleProviderAdapter.getAdapter(service, locale);
            }
            for (var service : List.of(CalendarNameProvider.class, CurrencyNameProvider.class, TimeZoneNameProvider.class)) {
                LocaleServiceProviderPool.getPool(service).getLocalizedObject((provider, each, key, more) -> null, locale, "");
            }
            LocaleData data = new LocaleData(LocaleProviderAdapter.Type.CLDR);
            data.getCurrencyNames(locale).containsKey("");
            data.getTimeZoneNames(locale).containsKey("");
        }
    }

    /** False if the module is missing from this run, or if its classes are not the snapshot's. */
    static boolean hasSameLocaleData() {
        return findLocaleData() == localeData;
    }

    private static Class<?> findLocaleData() {
        Module module = ModuleLayer.boot().findModule("jdk.localedata").orElse(null);
        return module == null ? null : Class.forName(module, "sun.util.resources.cldr.provider.CLDRLocaleDataMetaInfo");
    }
}
