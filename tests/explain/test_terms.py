from itertools import chain

import pytest

from kernelstudio import i18n
from kernelstudio.explain.glossary import GLOSSARY
from kernelstudio.explain.terms import glossary_page, mentions, terms_in
from kernelstudio.gui.manual.contents import page_path
from kernelstudio.notation import Notation, set_notation

TERMS = list(chain(*GLOSSARY.values()))


@pytest.fixture(params=i18n.LANGUAGES)
def language(request):
    i18n.set_language(request.param)
    yield
    i18n.set_language("en")


def names(text):
    return [term.name for term in terms_in(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4 support vectors", ["Support vector"]),
        ("Soft-margin SVM", ["Soft margin"]),
        ("Margins, slack and the margin", ["Margin", "Slack"]),
        ("C = 10, γ = 2", ["C", "γ"]),
        ("functional margin y·f(x)", ["Functional margin"]),
        ("Kernel: Gaussian", ["Kernel", "Gaussian kernel"]),
        ("Copy the CSV file with Ctrl+C to a marginal folder, c = 2", []),
    ],
)
def test_terms_are_found_as_whole_words_and_the_longest_wins(text, expected):
    assert names(text) == expected


def test_a_mention_covers_the_word_with_its_plural():
    text = "Two kernels."
    assert [text[start:stop] for start, stop, _ in mentions(text)] == ["kernels"]


@pytest.mark.parametrize("language", ["zh_CN"], indirect=True)
def test_chinese_terms_are_found_without_spaces(language):
    expected = ["Soft margin", "Support vector", "C", "Eigenvalue"]
    assert names("软间隔的支持向量随C变化，特征值不变") == expected


def test_alpha_is_the_multiplier_only_in_that_notation():
    assert names("α") == ["Kernel ridge regression"]
    set_notation(Notation(multiplier="α"))
    try:
        assert (names("α"), names("αᵣ")) == (["Lagrange multiplier"], ["Kernel ridge regression"])
    finally:
        set_notation(Notation())


def test_every_term_is_found_by_its_own_name(language):
    assert [term.name for term in TERMS if terms_in(i18n.tr(term.name)) != [term]] == []


def test_the_manuals_glossary_is_the_one_that_the_tooltips_use(language):
    assert page_path("glossary.md").read_text("utf-8") == glossary_page()
