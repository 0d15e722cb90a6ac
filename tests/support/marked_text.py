"""The words of a page, and those among them that the pseudo-language has not marked."""

import re
from html.parser import HTMLParser

from dealer_assist.wording.catalogues import CLOSES, OPENS

_READ = re.compile(r"title|placeholder|aria-label|data-(label|confirm|before)")
_MARKED = re.compile(f"{OPENS}[^{OPENS}{CLOSES}]*{CLOSES}")


class _Texts(HTMLParser):
    def __init__(self):
        super().__init__()
        self.flow, self.attributes, self._within = [], [], None

    def handle_starttag(self, tag, attributes):
        self.attributes += [text for name, text in attributes if tag == "body" or _READ.fullmatch(name)]
        self._within = tag

    def handle_endtag(self, tag):
        self._within = None

    def handle_data(self, text):
        if self._within not in ("code", "textarea"):  # Ids, hashes, commands, and what was typed.
            self.flow.append(text.removeprefix("‹ ").removesuffix(" ›"))  # The arrows of buttons.


def text_of(html):
    """With the attributes that people read, and the scripts' messages."""
    texts = _Texts()
    texts.feed(html)
    return "\n".join((" ".join(texts.flow), *filter(None, texts.attributes)))


def unmarked(html):
    text = text_of(html)
    while _MARKED.search(text):
        text = _MARKED.sub(" ", text)
    return text
