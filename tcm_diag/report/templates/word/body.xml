{% set span_styles = {"strong": "Strong", "symbol": "Emphasis", "gap": "Gap", "citation": "Citation"} %}
{% set roles = {"body": "BodyText", "findings": "BodyText", "simulated": "Simulated", "equation": "Equation"} %}

{% macro run(text, style=none) %}
<w:r>{% if style %}<w:rPr><w:rStyle w:val="{{ style }}"/></w:rPr>{% endif %}<w:t xml:space="preserve">{{ text }}</w:t></w:r>
{%- endmacro %}

{% macro prose(text) %}{% for span in text | with_minus | with_symbols %}{{ run(span.text, span_styles.get(span.kind)) }}{% endfor %}{% endmacro %}

{% macro field(instruction, shown) %}
<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText xml:space="preserve"> {{ instruction }} </w:instrText></w:r>
<w:r><w:fldChar w:fldCharType="separate"/></w:r>{{ run(shown) }}<w:r><w:fldChar w:fldCharType="end"/></w:r>
{% endmacro %}

{% macro paragraph(style, layout="") %}<w:p><w:pPr><w:pStyle w:val="{{ style }}"/>{{ layout | safe }}</w:pPr>{{ caller() }}</w:p>{% endmacro %}

{% macro caption(block, layout="") %}
{% set id = ids.__next__() %}
{% call paragraph("Caption", layout) %}
<w:bookmarkStart w:id="{{ id }}" w:name="_Ref{{ block.label.anchor }}"/>
{{ run(block.label.prefix) }}{{ field("SEQ " ~ block.label.series ~ " \\* ARABIC", block.label.number) }}
<w:bookmarkEnd w:id="{{ id }}"/>{{ prose(block.caption) }}
{% endcall %}
{% endmacro %}

{# Written out, not built from the macros above: a long table has thousands of cells. #}
{% macro row(cells, table, band, keep, head=false) %}
<w:tr><w:trPr><w:cantSplit/>{% if head %}<w:tblHeader/>{% endif %}</w:trPr>
{% for column in band.columns %}
<w:tc><w:tcPr><w:tcW w:w="{{ (band.widths[loop.index0] * 20) | int }}" w:type="dxa"/>
{% if head %}<w:tcBorders><w:bottom w:val="single" w:sz="6" w:color="000000"/></w:tcBorders><w:vAlign w:val="center"/>{% endif %}
</w:tcPr><w:p><w:pPr><w:pStyle w:val="TableText{{ 'Small' if band.small }}"/>{% if keep %}<w:keepNext/>{% endif %}
{% if table.numeric[column] and not loop.first %}<w:jc w:val="center"/>{% endif %}</w:pPr>
{% if head %}{{ prose(cells[column]) }}{% elif cells[column] %}
<w:r>{% for line in band.lines(cells[column], loop.index0) %}{% if not loop.first %}<w:br/>{% endif %}<w:t xml:space="preserve">{{ line }}</w:t>{% endfor %}</w:r>
{% endif %}
</w:p></w:tc>
{% endfor %}
</w:tr>
{% endmacro %}

{% macro three_line_table(table, band) %}
<w:tbl><w:tblPr><w:tblStyle w:val="ThreeLine"/><w:tblW w:w="{{ (band.widths | sum * 20) | int }}" w:type="dxa"/><w:jc w:val="center"/>
{# Repeated from the style, so that the rules survive pasting into a journal's template. #}
<w:tblBorders><w:top w:val="single" w:sz="12" w:color="000000"/><w:bottom w:val="single" w:sz="12" w:color="000000"/></w:tblBorders>
<w:tblLayout w:type="fixed"/><w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/></w:tblPr>
<w:tblGrid>{% for width in band.widths %}<w:gridCol w:w="{{ (width * 20) | int }}"/>{% endfor %}</w:tblGrid>
{{ row(table.headings, table, band, true, head=true) }}
{% set short = table.is_short %}
{% for heading, rows in table.groups %}
{% if heading %}
<w:tr><w:trPr><w:cantSplit/></w:trPr><w:tc><w:tcPr><w:gridSpan w:val="{{ band.columns | length }}"/></w:tcPr>
{% call paragraph("TableText" ~ ("Small" if band.small else ""), "<w:keepNext/>") %}{{ run(heading, "Strong") }}{% endcall %}
</w:tc></w:tr>
{% endif %}
{% for cells in rows %}{{ row(cells, table, band, short) }}{% endfor %}
{% endfor %}
</w:tbl>
{% endmacro %}

{% macro drawing(figure) %}
{% set stored, id = picture(figure), ids.__next__() %}
<w:r><w:drawing><wp:inline><wp:extent cx="{{ stored.width }}" cy="{{ stored.height }}"/>
<wp:docPr id="{{ id }}" name="{{ figure.name }}" descr="{{ figure.label }}{{ figure.caption }}"/>
<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>
<pic:nvPicPr><pic:cNvPr id="0" name="{{ figure.name }}.png"/><pic:cNvPicPr/></pic:nvPicPr>
<pic:blipFill><a:blip r:embed="{{ stored.png }}">
{% if stored.svg %}
<a:extLst><a:ext uri="{96DAC541-7B7A-43D3-8B79-37D633B846F1}">
<asvg:svgBlip xmlns:asvg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="{{ stored.svg }}"/>
</a:ext></a:extLst>
{% endif %}
</a:blip><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{{ stored.width }}" cy="{{ stored.height }}"/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr>
</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>
{% endmacro %}

<w:body xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture">
{% call paragraph("Title") %}{{ run(title) }}{% endcall %}
{% for block in blocks %}
{% if block.kind == "heading" %}
  {% call paragraph("Heading" ~ block.level, "<w:pageBreakBefore/>" if block.new_page else "") %}
  {{ run((block.number ~ "  " if block.number else "") ~ block.text) }}
  {% endcall %}
{% elif block.kind == "paragraph" %}
  {% call paragraph(roles[block.role]) %}
  {% for span in block.spans %}
    {% if span.kind == "link" %}{{ field("REF _Ref" ~ span.anchor ~ " \\h", span.text) }}
    {% elif span.kind == "text" %}{{ prose(span.text) }}
    {% else %}{{ run(span.text, span_styles[span.kind]) }}{% endif %}
  {% endfor %}
  {% endcall %}
{% elif block.kind in ("facts", "references") %}
  {% for name, value in (block.pairs if block.kind == "facts" else block.entries) %}
  {% call paragraph("Fact" if block.kind == "facts" else "Bibliography") %}{{ run(name) }}<w:r><w:tab/></w:r>{{ run(value) }}{% endcall %}
  {% endfor %}
{% elif block.kind == "bullets" %}
  {% for line in block.lines %}{% call paragraph("ListBullet") %}{{ run(line) }}{% endcall %}{% endfor %}
{% elif block.kind == "code" %}
  {% call paragraph("Code") %}{{ run(block.parts | join(" ")) }}{% endcall %}
{% elif block.kind == "table" %}
  {% for band in bands(block.table) %}
    {% if loop.first %}{{ caption(block, "<w:keepNext/>") }}
    {% else %}{% call paragraph("Caption", "<w:keepNext/>") %}{{ run(continued(block.label)) }}{% endcall %}{% endif %}
    {{ three_line_table(block.table, band) }}
  {% endfor %}
  {% call paragraph("TableNote") %}{{ prose(note(block.table.footnote)) }}{% endcall %}
{% elif block.kind == "figure" %}
  {% call paragraph("Figure") %}{{ drawing(block) }}{% endcall %}
  {{ caption(block, "<w:keepNext/>" if block.note else "") }}
  {% if block.note %}{% call paragraph("FigureNote") %}{{ prose(note(block.note)) }}{% endcall %}{% endif %}
  {% if block.lacking %}{% call paragraph("TableNote") %}{{ run(no_font, "Gap") }}{% endcall %}{% endif %}
{% endif %}
{% endfor %}
</w:body>
