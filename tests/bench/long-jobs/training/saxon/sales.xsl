<xsl:stylesheet version="3.0" expand-text="yes" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:xs="http://www.w3.org/2001/XMLSchema" exclude-result-prefixes="xs">
  <xsl:output method="html" indent="yes"/>
  <xsl:param name="count" as="xs:integer"/>
  <xsl:key name="by-item" match="sale" use="item"/>

  <xsl:template name="xsl:initial-template">
    <xsl:variable name="sales">
      <xsl:for-each select="1 to $count">
        <sale id="{.}" shop="shop-{. * 7919 mod 211}" day="{xs:date('2024-01-01') + xs:dayTimeDuration('P1D') * (. mod 366)}">
          <item>item {. * 104729 mod 4999}</item>
          <price>{(. * 31 mod 9000) div 100}</price>
          <xsl:if test=". mod 3 = 0"><note>Paid by card, <b>receipt {.}</b> sent</note></xsl:if>
        </sale>
      </xsl:for-each>
    </xsl:variable>
    <html><body>
      <xsl:for-each-group select="$sales/sale" group-by="@shop">
        <xsl:sort select="sum(current-group()/price)" order="descending"/>
        <h2>{upper-case(current-grouping-key())}: {format-number(avg(current-group()/price), '#,##0.00')}</h2>
        <table><xsl:apply-templates select="current-group()"><xsl:sort select="@day"/></xsl:apply-templates></table>
      </xsl:for-each-group>
    </body></html>
  </xsl:template>

  <xsl:template match="sale">
    <tr class="{if (price > 50) then 'dear' else 'cheap'}"><td>{@day}</td><xsl:apply-templates/></tr>
  </xsl:template>
  <xsl:template match="item"><td>{translate(., ' ', '#')} ({count(key('by-item', .))})</td></xsl:template>
  <xsl:template match="price | note"><td><xsl:apply-templates/></td></xsl:template>
  <xsl:template match="note/b"><a href="/{string-join(tokenize(., '\s+'), '/')}">{.}</a></xsl:template>
</xsl:stylesheet>
