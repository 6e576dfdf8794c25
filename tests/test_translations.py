"""The catalogues are complete, and nothing that a Chinese reader sees is left in English."""

import argparse
import os
import re
import runpy
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest
from babel.messages.mofile import read_mo
from matplotlib import get_data_path
from matplotlib.ft2font import FT2Font

from kernelstudio import i18n
from kernelstudio.cli import main
from kernelstudio.figures.setup.fonts import CHINESE_FILE

ROOT = Path(__file__).resolve().parents[1]
translations = SimpleNamespace(**runpy.run_path(str(ROOT / "packaging" / "translations.py")))
each_language = pytest.mark.parametrize("code", translations.TRANSLATED)

VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
FIELD = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[sr]\b")
# Greek letters and other signs, numbers, flags, typeset maths and commands.
NOTATION = re.compile(
    r"[Α-ω‖ᵀ²ᵢⱼ½¼⅛±≤⟨⟩=]|(?<![\w.])−?[0-9]+(?:\.[0-9]+)?(?!-D)|--[\w-]+|\$[^$]+\$|`[^`]+`", re.ASCII
)
CHINESE = "\u4e00-\u9fff"


def pairs(code):
    """Each English message with its translation. A plural is compared as a plural."""
    for message in translations.read(code):
        english = message.id[-1] if message.pluralizable else message.id
        for text in message.string if message.pluralizable else [message.string]:
            if english and text:
                yield english, text


def fields(text):
    parts = Formatter().parse(text)
    return {part[1:] for part in parts if part[1] is not None} | set(FIELD.findall(text))


@each_language
def test_every_message_is_translated_and_none_is_fuzzy(code):
    assert translations.missing(code) == []


def test_a_message_is_found_wherever_it_is_marked():
    source = """f"<b>{escape(tr('a'))}</b>", tr_noop("b" "c"), trn("d", "ds", n), tr(title)"""
    assert list(translations.marked(source)) == ["a", "bc", ("d", "ds")]


def test_a_fuzzy_empty_or_absent_message_counts_as_missing(monkeypatch):
    catalogue, scope = translations.read("zh_CN"), translations.missing.__globals__
    wanted = translations.read("zh_CN")
    catalogue["Undo"].flags.add("fuzzy")
    catalogue["Redo"].string = ""
    catalogue["{n:,} outlier"].string = ("",)
    catalogue.delete("Cancel")
    monkeypatch.setitem(scope, "read", lambda code: catalogue)
    monkeypatch.setitem(scope, "template", lambda: wanted)
    plural = ("{n:,} outlier", "{n:,} outliers")
    assert set(translations.missing("zh_CN")) >= {"Undo", "Redo", "Cancel", plural}


@each_language
def test_the_compiled_catalogue_is_up_to_date(code):
    on_disk = translations.catalogue_path(code).with_suffix(".mo").read_bytes()
    assert entries(on_disk) == entries(translations.compiled(translations.read(code)))


def entries(compiled):
    """Returns the catalogue's messages without the header, which names Babel's version."""
    return [(message.id, message.string) for message in read_mo(BytesIO(compiled)) if message.id]


@each_language
def test_a_translation_has_the_fields_of_its_message(code):
    assert [pair for pair in pairs(code) if fields(pair[0]) != fields(pair[1])] == []


@each_language
def test_a_translation_keeps_the_maths_and_numbers_of_its_message(code):
    def notation(text):
        return set(NOTATION.findall(FIELD.sub(" ", text)))

    lost = {english: notation(english) - notation(text) for english, text in pairs(code)}
    assert {english: signs for english, signs in lost.items() if signs} == {}


def test_chinese_keeps_the_mnemonic_and_the_ellipsis_of_a_command():
    def marks(text):
        return re.findall(r"&\w", text.upper()), text.endswith("…")

    assert [pair for pair in pairs("zh_CN") if marks(pair[0]) != marks(pair[1])] == []


def test_chinese_words_take_chinese_punctuation():
    western = re.compile(f"[{CHINESE}][.;:?!]|[，。；：？！] .")
    assert [text for _, text in pairs("zh_CN") if western.search(text)] == []


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("support vector", "支持向量"),
        ("hard.margin", "硬间隔"),
        ("soft.margin", "软间隔"),
        ("perceptron", "感知机"),
        (r"\bdual\b", "对偶"),
        ("multiplier", "乘子"),
        ("feature space", "特征空间"),
        ("eigenvalue", "特征值"),
        ("hull", "凸包"),
        ("cross.validat", "交叉验证"),
        ("^Separated", "完全分开"),
        (r"\btest (point|row)", "测试(样本|集)"),
        (r"\btied?\b", "平局"),
        ("outlier", "离群点"),
        ("logistic", "逻辑斯谛"),
        ("kernel PCA", "核主成分分析"),
        ("binary classifier", "二分类器"),
        ("one-vs-rest", "一对其余"),
        ("virginica", "维吉尼亚鸢尾"),
        ("valid kernel", "有效的核函数"),
        ("2-D slice", "二维截面"),
        ("worksheet", "练习卷"),
        ("optimistic", "偏乐观"),
    ],
)
def test_chinese_has_the_textbooks_term_throughout(english, chinese):
    texts = [
        text
        for source, text in pairs("zh_CN")
        if re.search(english, FIELD.sub("", source), re.IGNORECASE)
    ]
    assert texts
    assert [text for text in texts if not re.search(chinese, text)] == []


@pytest.mark.parametrize("wrong", ["留出", "已分开"])
def test_chinese_has_no_term_that_means_something_else(wrong):
    assert [text for _, text in pairs("zh_CN") if wrong in text] == []


def test_chinese_has_one_name_for_each_thing():
    other_names = {
        "测试样本": "测试点",
        "训练样本": "训练点",
        "样本点": "数据点",
        "平局": "平票|并列",
        "权重": "权值",
        "类别型特征": "类别特征",
        "点簇": "点群|点团",
        "分离直线": "分界的?直线",
        "截面": "切面",
        "子图": "分图",
        "选项卡": "分页",
        "右击": "右键单击",
    }
    found = [
        (name, text)
        for _, text in pairs("zh_CN")
        for name, others in other_names.items()
        if re.search(others, text)
    ]
    assert found == []


@each_language
def test_the_bundled_fonts_have_every_character(code):
    fonts = (CHINESE_FILE, Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
    drawn = {chr(point) for font in fonts for point in FT2Font(str(font)).get_charmap()}
    used = set(i18n.LANGUAGES[code]).union(*(text for _, text in pairs(code)))
    assert used - drawn - {"\n"} == set()


def test_argparse_still_words_its_messages_as_the_catalogue_has_them():
    source = Path(argparse.__file__).read_text("utf-8")
    assert [text for text in translations.BORROWED["argparse"] if text not in source] == []


def test_sentences_are_spaced_in_english_and_not_in_chinese():
    assert i18n.sentences("One.", "", "Two.") == "One. Two."
    assert i18n.sentences("一。", "", "二？", "Three.", "四。") == "一。二？Three. 四。"
    assert i18n.sentences("", "") == ""


def test_phrases_are_joined_with_the_comma_of_the_language():
    assert i18n.clauses("C = 1", "{a}", "b") == "C = 1, {a}, b"
    i18n.set_language("zh_CN")
    try:
        assert i18n.clauses("C = 1", "间隔 2", "3 个支持向量") == "C = 1，间隔 2，3 个支持向量"
        assert i18n.clauses("点 1") == "点 1"
    finally:
        i18n.set_language("en")


@pytest.fixture
def system(monkeypatch):
    def speaking(**variables):
        for name in VARIABLES:
            monkeypatch.delenv(name, raising=False)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return speaking


SYSTEMS = [
    ({"LANG": "zh_CN.UTF-8"}, "zh_CN"),
    ({"LANG": "zh_TW.UTF-8"}, "zh_CN"),
    ({"LANG": "de_DE.UTF-8"}, "en"),
    ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
    ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "zh_CN.UTF-8", "LANGUAGE": ""}, "zh_CN"),
    ({"LANG": "en_US.UTF-8", "LANGUAGE": "fr:zh_CN:en"}, "zh_CN"),
    ({"LANG": "zh_CN.UTF-8", "LANGUAGE": "en_GB:zh_CN"}, "en"),
]


@pytest.mark.parametrize(("variables", "code"), SYSTEMS)
def test_the_terminal_has_the_language_of_its_variables(system, variables, code):
    system(**variables)
    assert i18n.terminal_language() == code


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt asks the system's settings")
@pytest.mark.parametrize(("variables", "code"), SYSTEMS)
def test_the_window_has_the_language_of_the_terminal(system, tmp_path, variables, code):
    system(**variables)
    script = (
        "from kernelstudio import i18n; from kernelstudio.gui.window.app import start_application\n"
        "start_application(); print(i18n.language())"
    )
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).split() == [
        code.encode()
    ]


@pytest.mark.parametrize(("identifier", "code"), [(0x0804, "zh_CN"), (0x0409, "en"), (0, "en")])
def test_a_windows_console_has_the_display_language(system, monkeypatch, identifier, code):
    system()
    kernel32 = SimpleNamespace(GetUserDefaultUILanguage=lambda: identifier)
    monkeypatch.setattr("ctypes.windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(i18n, "sys", SimpleNamespace(platform="win32"))
    assert i18n.terminal_language() == code


def test_the_names_that_macos_and_windows_give_languages_are_understood():
    assert i18n.best_language(["zh-Hans-CN", "en-CN"]) == "zh_CN"
    assert i18n.best_language(["ja-JP", "en-US", "zh-CN"]) == "en"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("solve --preset watermelon", "正类（好瓜）8 个"),
        ("mercer --preset xor", "对称且半正定"),
        ("--help", "用法："),
        ("solve --preset xor --C x", "--C 必须是数"),
        ("solve --preset xor --C", "参数 --C："),
        ("solve absent.csv", "文件或文件夹不存在"),
    ],
)
def test_the_command_line_follows_the_system(system, capsys, words, expected):
    system(LANG="zh_CN.UTF-8")
    main(words.split())
    assert expected in "".join(capsys.readouterr())


@pytest.mark.parametrize("command", ["solve", "mercer"])
def test_json_is_the_same_in_every_language(system, capsys, command):
    printed = []
    for language in ("en_GB.UTF-8", "zh_CN.UTF-8"):
        system(LANG=language)
        assert main([command, "--preset", "watermelon", "--json"]) == 0
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1]
