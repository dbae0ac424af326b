package rehearsal;

import static rehearsal.Rehearsal.show;

import java.math.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;
import java.util.logging.*;
import java.util.regex.*;

/** Numbers, dates and messages, to text and back. */
final class Text {
    private Text() { }

    static void numbers() {
        show(Double.parseDouble("1.5e3"), 0.1f, Long.toHexString(Long.parseLong("12")), Math.round(Math.sqrt(2)));
        show(BigInteger.TEN.pow(30).mod(BigInteger.valueOf(7)), BigDecimal.valueOf(0.1).setScale(2, RoundingMode.HALF_UP));
        show(new BigDecimal("1.25").add(BigDecimal.ONE).divide(BigDecimal.valueOf(3), MathContext.DECIMAL64));
        show(Base64.getDecoder().decode(Base64.getEncoder().encode(new byte[9])).length, HexFormat.of().toHexDigits(1));
    }

    static void patterns() {
        show(Pattern.compile("(\\w+)\\s*=\\s*([0-9a-f]{1,4}|.*?)$").matcher("key = 1f").replaceAll("$2"));
        Matcher matcher = Pattern.compile("^(?<word>\\p{L}+)(?:\\b[^,]?)+(?=,)", Pattern.CASE_INSENSITIVE).matcher("Ab c,");
        show(matcher.find() ? matcher.group("word") : "", "a1".matches("[a-z]\\d+"), "a, b".split("\\s*,\\s*").length);
        show(URI.create("http://localhost/a?b=c").resolve("d"), URLEncoder.encode("a b", StandardCharsets.UTF_8));
    }

    static void formats() {
        System.out.printf("%s %-5S %5d %,d %.2f %e %02x %c %b%n", "text", "text", 1, 1000, 1.5, 1.5, 255, 'c', true);
        Scanner scanner = new Scanner("1 two\nthree\n");
        show(scanner.nextInt(), scanner.next(), scanner.nextLine(), new StringTokenizer("a b").nextToken());
    }

    static void time() {
        LocalDate date = LocalDate.parse("2000-01-31").plusMonths(1);
        show(Duration.between(Instant.EPOCH, Instant.now()), date, date.getDayOfWeek(), Period.between(date, LocalDate.now()));
        ZonedDateTime time = LocalDateTime.parse("2000-01-31T12:00").atZone(ZoneId.of("America/New_York"));
        show(time.withZoneSameInstant(ZoneOffset.UTC).plusDays(1), ChronoUnit.HOURS.between(time, ZonedDateTime.now()));
        show(time.format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS")), Instant.parse("2000-01-01T00:00:00Z"));
    }

    static void logging() {
        Logger logger = Logger.getLogger("rehearsal");
        logger.addHandler(new StreamHandler(System.out, new SimpleFormatter()));
        logger.log(Level.INFO, "text {0}", 1);
        logger.fine(() -> "text");
        System.getLogger("rehearsal").log(System.Logger.Level.WARNING, "text");
    }

    static void dates() throws ParseException {
        SimpleDateFormat format = new SimpleDateFormat("EEE, dd MMM yyyy HH:mm:ss z", Locale.US);
        show(format.format(new Date()), new SimpleDateFormat("yyyy-MM-dd").parse("2000-01-31"), Calendar.getInstance().getTime());
        show(MessageFormat.format("{0} {1,number} {2,date} {1,choice,0#none|1#one}", "text", 1, new Date()));
        show(new DecimalFormat("#,##0.00").format(1.5), NumberFormat.getCurrencyInstance(Locale.US).format(1.5));
        show(ZonedDateTime.now().format(DateTimeFormatter.ofPattern("EEEE d MMMM uuuu h:mm a", Locale.ENGLISH)));
        show(LocalDate.now().format(DateTimeFormatter.ofLocalizedDate(FormatStyle.MEDIUM)), TimeZone.getTimeZone("UTC"));
        show(Normalizer.normalize("é", Normalizer.Form.NFD), String.format(Locale.US, "%tF %,.1f", new Date(), 1e4));
    }
}
