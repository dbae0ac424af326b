// flags: -Djava.awt.headless=true
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import javax.imageio.ImageIO;

/** Java 2D and ImageIO, whose native loops work on arrays in critical sections. */
public class HeadlessImages {
    static BufferedImage through(String format, BufferedImage image) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Check.that(ImageIO.write(image, format, bytes), format + " has a writer");
        return ImageIO.read(new ByteArrayInputStream(bytes.toByteArray()));
    }

    public static void main(String[] args) throws IOException {
        BufferedImage image = new BufferedImage(32, 32, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setColor(Color.BLUE);
        graphics.fillRect(0, 0, 32, 32);
        graphics.setColor(Color.RED);
        graphics.fillOval(4, 4, 24, 24);
        Check.equal(Color.BLUE.getRGB(), through("png", image).getRGB(1, 1));
        Color centre = new Color(through("jpeg", image).getRGB(16, 16));
        Check.that(centre.getRed() > 200 && centre.getBlue() < 60, "the centre is red: " + centre);
    }
}
