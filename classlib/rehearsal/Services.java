package rehearsal;

import static rehearsal.Rehearsal.show;

import java.io.*;
import java.lang.management.*;
import java.net.URI;
import java.net.http.*;
import java.sql.*;
import javax.management.*;
import javax.xml.parsers.*;
import javax.xml.stream.*;
import javax.xml.transform.*;
import javax.xml.transform.dom.*;
import javax.xml.transform.stream.*;
import org.w3c.dom.*;
import org.xml.sax.*;
import org.xml.sax.helpers.*;

/** The commonest modules beyond java.base. */
final class Services {
    private Services() { }

    static void xml() throws Exception {
        String item = "  <item id=\"1\" name='a &amp; b'><!-- note --><price>1.5</price><empty/>text</item>\n";
        byte[] text = ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<list xmlns=\"urn:list\">\n" + item.repeat(90) + "</list>")
                .getBytes("UTF-8");
        SAXParserFactory parsers = SAXParserFactory.newInstance();
        parsers.setNamespaceAware(true);
        parsers.newSAXParser().parse(new InputSource(new ByteArrayInputStream(text)), new DefaultHandler());
        Document document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new ByteArrayInputStream(text));
        Element first = (Element) document.getElementsByTagName("item").item(0);
        show(first.getAttribute("id"), first.appendChild(document.createElement("more")), first.getTextContent());
        TransformerFactory.newInstance().newTransformer().transform(new DOMSource(first), new StreamResult(new StringWriter()));
        show(XMLInputFactory.newInstance().createXMLStreamReader(new ByteArrayInputStream(text)).nextTag());
        XMLOutputFactory.newInstance().createXMLStreamWriter(new StringWriter()).writeEmptyElement("item");
    }

    static void sql() {
        show(DriverManager.drivers().count(), Timestamp.valueOf("2000-01-31 12:00:00"), new SQLException(), JDBCType.INTEGER);
    }

    static void management() throws JMException {
        show(ManagementFactory.getRuntimeMXBean().getInputArguments(), ManagementFactory.getMemoryMXBean().getHeapMemoryUsage());
        show(ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName("java.lang:type=Runtime"), "Uptime"));
    }

    static void http() {
        show(HttpRequest.newBuilder(URI.create("http://localhost/")).header("Accept", "text/plain")
                .POST(HttpRequest.BodyPublishers.ofString("text")).build(), HttpResponse.BodyHandlers.ofString());
    }
}
