"""Writes the glossary's page in each language, from `kernelstudio/explain/glossary.py`."""

from pathlib import Path

from kernelstudio.explain.terms import glossary_page
from kernelstudio.i18n import LANGUAGES, set_language

if __name__ == "__main__":
    for code in LANGUAGES:
        set_language(code)
        folder = Path(__file__).parent / ("" if code == "en" else code)
        (folder / "glossary.md").write_text(glossary_page(), "utf-8", newline="\n")
