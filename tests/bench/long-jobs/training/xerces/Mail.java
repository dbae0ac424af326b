import static java.util.stream.Collectors.*;

import java.io.*;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.xerces.jaxp.DocumentBuilderFactoryImpl;
import org.apache.xerces.jaxp.validation.XMLSchemaFactory;
import org.w3c.dom.Element;

public class Mail {
    static final Pattern BILL = Pattern.compile("(?i)\\b(invoice|refund) #(\\d+) of \\$(\\d+\\.\\d\\d)");

    record Bill(String kind, LocalDate sent, BigDecimal amount) {}

    public static void main(String[] args) throws Exception {
        var factory = new DocumentBuilderFactoryImpl();
        factory.setNamespaceAware(true);
        factory.setSchema(new XMLSchemaFactory().newSchema(new File(args[0])));
        var random = new Random(1);
        for (int box = Integer.parseInt(args[1]); box > 0; box--) {
            String text = IntStream.range(0, 1000).mapToObj(i -> "<mail id='m" + i + "' sent='" + LocalDate.ofEpochDay(random.nextInt(900))
                + "'><from>u" + random.nextInt(99) + "@example.org</from>\n<body>Dear Sir &amp; Madam, here is "
                + (i % 4 == 0 ? "Refund" : "invoice") + String.format(" #%04d of $%d.%02d", i, random.nextInt(500), i % 100)
                + ", with thanks.</body></mail>").collect(joining("\n", "<box>", "</box>"));
            var mails = factory.newDocumentBuilder().parse(new ByteArrayInputStream(text.getBytes())).getElementsByTagName("mail");
            var totals = IntStream.range(0, mails.getLength()).mapToObj(i -> (Element) mails.item(i))
                .flatMap(mail -> BILL.matcher(mail.getTextContent()).results().map(match ->
                    new Bill(match.group(1).toLowerCase(), LocalDate.parse(mail.getAttribute("sent")), new BigDecimal(match.group(3)))))
                .sorted(Comparator.comparing(Bill::sent).thenComparing(Bill::amount))
                .collect(groupingBy(bill -> bill.kind() + bill.sent().getMonth(), TreeMap::new,
                                    reducing(BigDecimal.ZERO, Bill::amount, BigDecimal::add)));
            System.out.println(totals.toString().hashCode());
        }
    }
}
