import java.awt.image.BufferedImage;
import java.io.*;
import java.util.Arrays;
import org.apache.pdfbox.pdmodel.*;
import org.apache.pdfbox.pdmodel.font.*;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.text.PDFTextStripper;

/** Writes a document with an embedded font, reads its text back, and renders a page. */
public class PdfRun {
    public static void main(String[] args) throws IOException {
        Work work = new Work(4);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (PDDocument document = new PDDocument()) {
            PDFont font = PDType0Font.load(document, new File(args[0]));
            for (int n = 0; n < Work.scaled(60); n++) {
                document.addPage(new PDPage());
                try (var page = new PDPageContentStream(document, document.getPage(n))) {
                    page.beginText();
                    page.setFont(font, 9);
                    page.newLineAtOffset(40, 750);
                    for (int line = 0; line < 50; line++) {
                        page.showText(work.words(12, 5000));
                        page.newLineAtOffset(0, -14);
                    }
                    page.endText();
                }
            }
            document.save(bytes);
        }
        try (PDDocument document = PDDocument.load(bytes.toByteArray())) {
            Work.report("text", new PDFTextStripper().getText(document).hashCode());
            BufferedImage image = new PDFRenderer(document).renderImage(0);
            int width = image.getWidth();
            Work.report("pixels", Arrays.hashCode(image.getRGB(0, 0, width, image.getHeight(), null, 0, width)));
        }
    }
}
