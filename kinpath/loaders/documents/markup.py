"""Web pages and Markdown, without their navigation and other boilerplate."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode
lazy from markdown_it import MarkdownIt

from kinpath.errors import BadFile
from kinpath.loaders.documents.content import Content, emphasised

DEEPEST = 512
_NEVER = (
    "script, style, noscript, template, svg, iframe, nav, button, select, textarea, dialog, annotation, [hidden], "
    "[aria-hidden=true], [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=dialog]"
)
_SURROUNDINGS = "header, footer, aside, form, [role=complementary], [class], [id]"
_BOILERPLATE = re.compile(
    r"(?:^|\s)(?:(?:site|page|main|top|left|right|mw)[-_]?)?"
    r"(?:nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|toc|cookies?|consent|advert|ads|skip|share"
    r"|pagination|editsection|headerlink)(?:[-_](?:links?|bar|banner|notice|buttons|wrapper|container|menu))?(?:\s|$)",
    re.IGNORECASE,
)
_BLOCKS = (
    "p, div, li, dt, dd, tr, td, th, br, hr, pre, blockquote, section, article, figcaption, caption, ul, ol, summary, "
    "address, header, footer, aside"
)
_BREAK = "\u2029"
_LICENCE_METADATA = "meta[name$=license i], meta[name$=licence i], meta[name$=rights i]"


def read_html(source: str) -> Content:
    page = LexborHTMLParser(source)
    if page.css_first(" > ".join("*" * (DEEPEST + 1))):  # an element's text is read again for each of its ancestors
        raise BadFile(f"its elements are nested more than {DEEPEST} deep; close the tags that are left open")
    licence = (
        _attribute(page, "[rel~=license i]", "href")
        or _attribute(page, _LICENCE_METADATA, "content")
        or _attribute(page, "a[href*='creativecommons.org/licenses/'], a[href*='creativecommons.org/publicd']", "href")
    )
    language = _attribute(page, "html", "lang") or _attribute(page, "meta[http-equiv=content-language i]", "content")
    named = " ".join(title.text().split()) if (title := page.css_first("head > title")) else ""
    if page.body is None:
        return Content("", named)
    small_print = " ".join(node.text(separator=" ") for node in page.css("footer, .footer, #footer"))
    # Some pages hide their whole body until a script has run.
    _remove([node for node in page.body.css(_NEVER) if node.tag != "body"])
    articles = page.css("article")
    main = page.css_first("main, [role=main]") or (articles[0] if len(articles) == 1 else page.body)
    main = main if main.text().strip() else page.body
    size = len(main.text())
    _remove([node for node in main.css(_SURROUNDINGS) if node.mem_id != main.mem_id and _is_boilerplate(node, size)])
    heading = " ".join(first.text().split()) if (first := main.css_first("h1")) else ""
    # A page's title often adds the site's name to its heading.
    name = heading if heading and (not named or named.startswith(heading)) else named
    return Content(_text(main), name, language, licence, small_print)


def read_markdown(source: str) -> Content:
    front = re.match(r"---\r?\n(.*?)\r?\n---\r?\n", source[:10_000], re.DOTALL)
    pairs = re.findall(r"^(\w+):[ \t]*(.+)$", front[1], re.MULTILINE) if front else []
    stated = {name.lower(): value.strip(" \r'\"") for name, value in pairs}
    page = read_html(MarkdownIt("commonmark").enable("table").render(source[front.end() if front else 0 :]))
    return Content(
        page.text,
        stated.get("title", page.title),
        stated.get("language") or stated.get("lang", ""),
        stated.get("licence") or stated.get("license", page.licence),
    )


def _attribute(page: LexborHTMLParser, selector: str, name: str) -> str:
    node = page.css_first(selector)
    return (node.attributes.get(name) or "").strip() if node else ""


def _is_boilerplate(node: LexborNode, size: int) -> bool:
    """Whatever its name, an element with the main heading or most of the text is the page itself."""
    names = f"{node.attributes.get('class') or ''} {node.attributes.get('id') or ''}"
    suspect = node.tag in ("header", "footer", "aside", "form") or node.attributes.get("role") == "complementary"
    if not (suspect or _BOILERPLATE.search(names)):
        return False
    return node.css_first("h1") is None and (node.tag in ("footer", "aside") or len(node.text()) * 2 < size)


def _remove(nodes: list[LexborNode]) -> None:
    for node in reversed(nodes):  # children before their parents
        node.decompose()


def _text(main: LexborNode) -> str:
    """A line for each block, with `# ` before a heading and `**` around a stressed term."""
    _remove([node for node in main.css("ul, ol") if _is_menu(node)])
    for node in main.css("b, strong, dfn, em"):
        if emphasised(text := node.text()) != text:
            node.insert_before("**")
            node.insert_after("**")
    for selector, opening in ((_BLOCKS, _BREAK), ("h1, h2, h3, h4, h5, h6", f"{_BREAK}# ")):
        for node in main.css(selector):
            if node.mem_id != main.mem_id:
                node.insert_before(opening)
                node.insert_after(_BREAK)
    lines = (" ".join(line.split()) for line in main.text().replace("****", "**").split(_BREAK))
    return "\n".join(line for line in lines if line.strip("# "))


def _is_menu(listing: LexborNode) -> bool:
    """Three or more short links and nothing else."""
    links = [link.text(strip=True) for link in listing.css("a[href]")]
    linked = sum(map(len, links))
    return len(links) >= 3 and linked < 25 * len(links) and linked >= 0.9 * len(listing.text(strip=True))
