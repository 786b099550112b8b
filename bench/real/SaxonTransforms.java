/*
 * @summary Saxon: parses an XML ledger, groups, sorts and joins it with XSLT 3.0, and serializes the report.
 * @needs libsaxonhe-java
 * @classpath /usr/share/java/Saxon-HE.jar
 */
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Random;
import javax.xml.transform.Templates;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.TransformerFactoryImpl;

public class SaxonTransforms {
    static final int PASSES = 4;

    static final String STYLESHEET = """
        <xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
            xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:f="urn:ledger" exclude-result-prefixes="xs f">
          <xsl:key name="customer" match="customer" use="@id"/>
          <xsl:function name="f:total" as="xs:decimal">
            <xsl:param name="orders"/>
            <xsl:sequence select="sum(for $l in $orders/line return xs:integer($l/@count) * xs:decimal($l/@price))"/>
          </xsl:function>
          <xsl:template match="/ledger">
            <report>
              <xsl:for-each-group select="order" group-by="key('customer', @by)/@town">
                <xsl:sort select="f:total(current-group())" order="descending"/>
                <town name="{upper-case(current-grouping-key())}" total="{format-number(f:total(current-group()), '#,##0.00')}">
                  <xsl:apply-templates select="current-group()"><xsl:sort select="xs:date(@on)"/></xsl:apply-templates>
                </town>
              </xsl:for-each-group>
            </report>
          </xsl:template>
          <xsl:template match="order[count(line) > 4]" priority="2">
            <large n="{position()}"><xsl:value-of select="distinct-values(line/@item)" separator=", "/></large>
          </xsl:template>
          <xsl:template match="order">
            <order month="{month-from-date(xs:date(@on))}" for="{key('customer', @by)}"><xsl:apply-templates/></order>
          </xsl:template>
          <xsl:template match="line"><xsl:copy><xsl:copy-of select="@item"/></xsl:copy></xsl:template>
          <xsl:template match="note">
            <xsl:for-each select="tokenize(normalize-space(.), ' ')[string-length() > 4]">
              <word><xsl:value-of select="replace(., '[aeiou]+', '-')"/></word>
            </xsl:for-each>
          </xsl:template>
        </xsl:stylesheet>
        """;

    static String ledger() {
        Random random = new Random(7);
        String[] words = {"leave", "at", "the", "side", "entrance", "before", "noon", "fragile", "ring", "twice"};
        StringBuilder xml = new StringBuilder("<ledger>");
        for (int i = 0; i < 300; i++) xml.append("<customer id='c%d' town='town %d'>Shop %d</customer>".formatted(i, i % 23, i));
        for (int i = 0; i < 2000; i++) {
            xml.append("<order by='c%d' on='2020-%02d-%02d'>".formatted(random.nextInt(300), 1 + random.nextInt(12), 1 + random.nextInt(28)));
            for (int lines = 1 + random.nextInt(6); lines > 0; lines--) {
                xml.append("<line item='i%d' count='%d' price='%d.%02d'/>"
                        .formatted(random.nextInt(90), 1 + random.nextInt(9), random.nextInt(200), random.nextInt(100)));
            }
            xml.append("<note>");
            for (int count = random.nextInt(8); count > 0; count--) xml.append(words[random.nextInt(words.length)]).append("  ");
            xml.append("</note></order>");
        }
        return xml.append("</ledger>").toString();
    }

    public static void main(String[] args) throws Exception {
        Templates templates = new TransformerFactoryImpl().newTemplates(new StreamSource(new StringReader(STYLESHEET)));
        String ledger = ledger();
        Rounds.run(args, () -> {
            long checksum = 0;
            for (int pass = 0; pass < PASSES; pass++) {
                StringWriter report = new StringWriter();
                templates.newTransformer().transform(new StreamSource(new StringReader(ledger)), new StreamResult(report));
                checksum = checksum * 31 + report.toString().hashCode();
            }
            return checksum;
        });
    }
}
