"""Workbooks with formulas and rules, on top of the plain ones in samples.py."""

from html import escape

from tests.proofreader.documents.samples import R, X, relations, unzipped, zipped

BOOK, SHEET = "xl/workbook.xml", "xl/sheet1.xml"


def formula(text, attributes=""):
    return f"<c><f {attributes}>{escape(text)}</f></c>"


def number(value):
    return f"<c><v>{value}</v></c>"


def with_rules(data, xml):
    """`xml` follows the first sheet's cells."""
    return _inserted(data, SHEET, "</worksheet>", xml)


def with_names(data, names):
    items = (
        f'<definedName name="{name}">{escape(text)}</definedName>' for name, text in names.items()
    )
    return _inserted(data, BOOK, "</workbook>", f"<definedNames>{''.join(items)}</definedNames>")


def with_part(data, owner, kind, root, attributes, content):
    """Add a part that BOOK or SHEET refers to."""
    links = owner.replace("xl/", "xl/_rels/") + ".rels"
    part = f'<{root} xmlns="{X}" {attributes}>{content}</{root}>'
    data = zipped({links: relations([])} | unzipped(data) | {f"xl/{kind}.xml": part})
    link = f'<Relationship Id="{kind}" Type="{R}/{kind}" Target="{kind}.xml"/>'
    return _inserted(data, links, "</Relationships>", link)


def with_table(data, attributes, columns, content=""):
    content += "".join(f'<tableColumn name="{name}"/>' for name in columns)
    return with_part(data, SHEET, "table", "table", f'displayName="표1" {attributes}', content)


def _inserted(data, name, before, xml):
    parts = unzipped(data)
    return zipped(parts | {name: parts[name].decode().replace(before, xml + before)})
