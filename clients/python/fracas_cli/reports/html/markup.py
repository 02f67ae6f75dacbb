"""What all pages share: their head, and the one place where text becomes markup."""

import html
from pathlib import Path

from fracas_sim.errors import escape_unprintable

_NOT_IN_XML = str.maketrans({"\ufffe": "\\ufffe", "\uffff": "\\uffff"})


def printable(text: str) -> str:
    return escape_unprintable(text).translate(_NOT_IN_XML)


def escape(text: str) -> str:
    """Safe as an element's content, and in a quoted attribute."""
    return html.escape(printable(text))


def tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(text)}</{name}>"


def read_assets(*names: str) -> str:
    """Style sheets or scripts of this package, joined."""
    return "".join((Path(__file__).parent / name).read_text(encoding="utf-8") for name in names)


def head(title: str, style: str, script_hash: str = "") -> str:
    """All that comes before the body. Its policy allows no request, and no script but the one with that hash."""
    policy = "default-src 'none'; style-src 'unsafe-inline'" + f"; script-src '{script_hash}'" * bool(script_hash)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
{tag("title", title)}
<style>
{style}</style>
</head>
"""
