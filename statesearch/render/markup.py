"""HTML that the page and the notebook share. Everything that enters is escaped here."""

from html import escape

from statesearch.render.tables import TextTable
from statesearch.render.text import plain


def tag(name: str, text: object, attributes: str = "") -> str:
    """An element that holds only text."""
    return f"<{name}{' ' if attributes else ''}{attributes}>{escape(plain(text))}</{name}>"


def table_html(table: TextTable) -> str:
    """A table, and the note under it."""
    styles = [
        f'style="text-align:{"right" if heading in table.numeric else "left"}"'
        for heading in table.heading
    ]

    def row(name: str, cells: tuple[str, ...]) -> str:
        pairs = zip(cells, styles, strict=True)
        return f"<tr>{''.join(tag(name, cell, style) for cell, style in pairs)}</tr>"

    body = "".join(row("td", cells) for cells in table.rows)
    head = row("th", table.heading)
    html = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>" if table.rows else ""
    return html + (tag("p", table.note, 'class="note"') if table.note else "")
