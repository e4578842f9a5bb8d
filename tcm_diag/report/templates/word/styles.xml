{# Sizes are in half points, and distances in twentieths of a point. Word is strict about the order of elements. #}
{% macro paragraph(id, name, base="Normal", next=none, own=false, layout="", type="") %}
<w:style w:type="paragraph" w:styleId="{{ id }}"{% if own %} w:customStyle="1"{% endif %}>
<w:name w:val="{{ name }}"/><w:basedOn w:val="{{ base }}"/>{% if next %}<w:next w:val="{{ next }}"/>{% endif %}<w:qFormat/>
<w:pPr>{{ layout | safe }}</w:pPr><w:rPr>{{ type | safe }}</w:rPr>
</w:style>
{% endmacro %}
{% set heavy = '<w:rFonts w:eastAsia="黑体"/><w:b/>' %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
<w:rPrDefault><w:rPr>
<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="宋体" w:cs="Times New Roman"/>
<w:sz w:val="{{ 21 if chinese else 22 }}"/><w:lang w:val="en-GB" w:eastAsia="zh-CN"/>
</w:rPr></w:rPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/>
<w:pPr><w:widowControl/></w:pPr>
<w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="宋体"/></w:rPr>
</w:style>
{{ paragraph("Title", "Title", next="BodyText", type=heavy ~ '<w:sz w:val="32"/>',
             layout='<w:keepNext/><w:spacing w:after="240"/><w:jc w:val="center"/>') }}
{{ paragraph("Heading1", "heading 1", next="BodyText", type=heavy ~ '<w:sz w:val="28"/>',
             layout='<w:keepNext/><w:spacing w:before="320" w:after="120"/><w:outlineLvl w:val="0"/>') }}
{{ paragraph("Heading2", "heading 2", next="BodyText", type=heavy ~ '<w:sz w:val="24"/>',
             layout='<w:keepNext/><w:spacing w:before="240" w:after="80"/><w:outlineLvl w:val="1"/>') }}
{{ paragraph("Heading3", "heading 3", next="BodyText", type=heavy,
             layout='<w:keepNext/><w:spacing w:before="160" w:after="60"/><w:outlineLvl w:val="2"/>') }}
{% if chinese %}
{{ paragraph("BodyText", "Body Text",
             layout='<w:spacing w:after="60" w:line="360" w:lineRule="atLeast"/><w:ind w:firstLineChars="200" w:firstLine="420"/>') }}
{% else %}
{{ paragraph("BodyText", "Body Text", layout='<w:spacing w:after="120" w:line="300" w:lineRule="atLeast"/>') }}
{% endif %}
{{ paragraph("Simulated", "Simulated Data", own=true, type='<w:b/><w:color w:val="B04A00"/>',
             layout='<w:spacing w:after="160"/><w:jc w:val="center"/>') }}
{{ paragraph("Equation", "Equation", own=true, next="BodyText",
             layout='<w:spacing w:before="60" w:after="120" w:line="300" w:lineRule="atLeast"/><w:ind w:left="420" w:right="420"/>') }}
{{ paragraph("Fact", "Fact", own=true,
             layout='<w:tabs><w:tab w:val="left" w:pos="3600"/></w:tabs><w:spacing w:after="30"/><w:ind w:left="3600" w:hanging="3600"/>') }}
{{ paragraph("ListBullet", "List Bullet", type='<w:sz w:val="18"/>',
             layout='<w:numPr><w:numId w:val="1"/></w:numPr><w:spacing w:after="40"/>') }}
{{ paragraph("Code", "Code", own=true, type='<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/><w:sz w:val="18"/>',
             layout='<w:spacing w:after="120"/>') }}
{{ paragraph("Caption", "caption", next="BodyText", type='<w:b/><w:sz w:val="18"/>',
             layout='<w:keepLines/><w:spacing w:before="160" w:after="80"/>' ~ ('<w:jc w:val="center"/>' if chinese else '')) }}
{{ paragraph("Figure", "Figure", own=true, next="Caption",
             layout='<w:keepNext/><w:spacing w:before="120"/><w:jc w:val="center"/>') }}
{{ paragraph("TableText", "Table Text", own=true, type='<w:sz w:val="18"/>', layout='<w:spacing w:before="10" w:after="10" w:line="240" w:lineRule="exact"/>') }}
{{ paragraph("TableTextSmall", "Table Text Small", "TableText", own=true, type='<w:sz w:val="15"/>',
             layout='<w:spacing w:line="210" w:lineRule="exact"/>') }}
{{ paragraph("TableNote", "Table Note", own=true, next="BodyText", type='<w:sz w:val="16"/>',
             layout='<w:keepLines/><w:spacing w:before="40" w:after="160"/>') }}
{{ paragraph("FigureNote", "Figure Note", "TableNote", own=true, next="BodyText", layout='<w:jc w:val="center"/>' if chinese else '') }}
{{ paragraph("Bibliography", "Bibliography", type='<w:sz w:val="18"/>',
             layout='<w:spacing w:after="40"/><w:ind w:left="440" w:hanging="440"/>') }}
{{ paragraph("Footer", "footer", type='<w:sz w:val="18"/>', layout='<w:jc w:val="center"/>') }}
<w:style w:type="character" w:styleId="Strong"><w:name w:val="Strong"/><w:rPr><w:b/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Emphasis"><w:name w:val="Emphasis"/><w:rPr><w:i/></w:rPr></w:style>
<w:style w:type="character" w:customStyle="1" w:styleId="Citation"><w:name w:val="Citation"/>
<w:rPr>{% if chinese %}<w:vertAlign w:val="superscript"/>{% endif %}</w:rPr></w:style>
<w:style w:type="character" w:customStyle="1" w:styleId="Gap"><w:name w:val="For the Author"/><w:qFormat/>
<w:rPr><w:shd w:val="clear" w:color="auto" w:fill="FFF2A8"/></w:rPr></w:style>
<w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/>
<w:tblPr><w:tblCellMar><w:left w:w="108" w:type="dxa"/><w:right w:w="108" w:type="dxa"/></w:tblCellMar></w:tblPr>
</w:style>
<w:style w:type="table" w:customStyle="1" w:styleId="ThreeLine"><w:name w:val="Three-line Table"/><w:basedOn w:val="TableNormal"/>
<w:tblPr>
<w:tblBorders><w:top w:val="single" w:sz="12" w:color="000000"/><w:bottom w:val="single" w:sz="12" w:color="000000"/></w:tblBorders>
<w:tblCellMar><w:left w:w="{{ (padding * 10) | int }}" w:type="dxa"/><w:right w:w="{{ (padding * 10) | int }}" w:type="dxa"/></w:tblCellMar>
</w:tblPr>
<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders><w:bottom w:val="single" w:sz="6" w:color="000000"/></w:tcBorders></w:tcPr></w:tblStylePr>
</w:style>
</w:styles>
