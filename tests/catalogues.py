"""`python -m tests.catalogues [DOMAIN]`: extract the messages, merge them and compile."""

import sys
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from mensh_client.words.language import DOMAINS, LANGUAGES, LOCALE_DIR

ROOT = Path(__file__).parent.parent
KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}
TRANSLATED = [language for language in LANGUAGES if language != "en"]


class TimelessCatalog(Catalog):
    """With no dates or tool versions in its header, a file changes only when its words do."""

    @Catalog.mime_headers.getter
    def mime_headers(self):
        return [
            ("Language", str(self.locale)),
            ("Plural-Forms", self.plural_forms),
            ("Content-Type", "text/plain; charset=utf-8\n"),
        ]


def po_path(language, domain):
    return LOCALE_DIR / language / "LC_MESSAGES" / f"{domain}.po"


def sources(domain):
    paths = [*(ROOT / "client").rglob("*.py"), *(ROOT / "protocol").rglob("*.py")]
    names = sorted(path.relative_to(ROOT).as_posix() for path in paths)
    return [name for name in names if ("/tui/" in name) == (domain == "screen")]


def extracted(domain):
    """The messages that the source uses now."""
    template = Catalog()
    for name in sources(domain):
        found = extract_from_file("python", ROOT / name, KEYWORDS, comment_tags=["Translators:"])
        for _line, message, comments, _context in found:
            template.add(message, locations=[(name, None)], auto_comments=comments)
    return template


def stored(language, domain):
    """The catalogue as its .po file has it."""
    catalogue = TimelessCatalog(locale=language, fuzzy=False, header_comment="")
    if (path := po_path(language, domain)).exists():
        for message in read_po(BytesIO(path.read_bytes()), language, abort_invalid=True):
            if message.id:
                catalogue[message.id] = message
    return catalogue


def compiled(catalogue):
    buffer = BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def untranslated(catalogue):
    return [m.id for m in catalogue if m.id and (m.fuzzy or not all(forms(m.string)))]


def forms(text):
    return tuple(text) if isinstance(text, list | tuple) else (text,)


def save(catalogue, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    path.with_suffix(".mo").write_bytes(compiled(catalogue))


def main(domains):
    if not set(domains) <= set(DOMAINS):
        sys.exit(f"A domain is one of: {', '.join(DOMAINS)}.")
    for domain in domains or DOMAINS:
        template = extracted(domain)
        for language in TRANSLATED:
            catalogue, path = stored(language, domain), po_path(language, domain)
            catalogue.update(template, no_fuzzy_matching=True)
            save(catalogue, path)
            left = len(untranslated(catalogue))
            print(f"{path.relative_to(ROOT)}: {len(catalogue)} messages, {left} to translate")


if __name__ == "__main__":
    main(sys.argv[1:])
