/*
 * @summary jsoup: parses untidy HTML, queries it with CSS selectors, cleans it, and prints it again.
 * @needs libjsoup-java
 * @classpath /usr/share/java/jsoup.jar
 */
import java.util.Random;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.safety.Cleaner;
import org.jsoup.safety.Safelist;

public class JsoupScraping {
    static final int PASSES = 6;

    static final String[] QUERIES = {"article.offer > h2 a[href^=/item]", "table tr:nth-child(2n) td:contains(box)",
            "li:has(em) ~ li", "p:not(.small) b, p i", "[data-price~=^[1-4]]"};

    static String page() {
        Random random = new Random(3);
        String[] words = {"sturdy", "box", "with", "caf&eacute;", "<b>oak</b>", "<i>lid</i>", "&amp;", "hinges<br>", "<em>new</em>", "&#8364;5"};
        StringBuilder html = new StringBuilder("<!doctype html><title>Offers</title><script>var shown = 1 < 2;</script><body>");
        for (int i = 0; i < 700; i++) {
            html.append("<article class='%s n%d' data-price=%d><h2><a href=/item/%d onclick='go()'>Item %d</a></h2>"
                    .formatted(i % 3 == 0 ? "note" : "offer", i % 7, random.nextInt(900), i, i));
            String[] parts = {"<p>", "<p class=small>", "<ul><li>", "<li>", "<li>", "</ul><table><tr><td>", "<td>", "<tr><td>"};
            for (String part : parts) {
                html.append(part);
                for (int count = 2 + random.nextInt(6); count > 0; count--) html.append(words[random.nextInt(words.length)]).append(' ');
            }
            html.append("</table><!-- end --></article>\n");
        }
        return html.toString();
    }

    public static void main(String[] args) throws Exception {
        String page = page();
        Cleaner cleaner = new Cleaner(Safelist.relaxed());
        Rounds.run(args, () -> {
            long checksum = 0;
            for (int pass = 0; pass < PASSES; pass++) {
                Document document = Jsoup.parse(page);
                for (String query : QUERIES) {
                    for (Element found : document.select(query)) checksum = checksum * 31 + found.text().hashCode();
                }
                checksum = checksum * 31 + cleaner.clean(document).outerHtml().hashCode();
            }
            return checksum;
        });
    }
}
