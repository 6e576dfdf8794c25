import pytest
from matplotlib.text import Text
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from kernelstudio.commands.examples import OPENING
from kernelstudio.explain.terms import terms_in
from kernelstudio.gui.widgets.term_tips import explained
from tests.gui.window.reading import settle

pytestmark = pytest.mark.usefixtures("synchronous")


@pytest.fixture
def tip_at(monkeypatch):
    shown = []
    monkeypatch.setattr(QToolTip, "showText", lambda place, text, *_: shown.append(text))

    def asked(widget, place=None):
        shown.clear()
        place = place or widget.rect().center()
        event = QHelpEvent(QEvent.Type.ToolTip, place, widget.mapToGlobal(place))
        QApplication.sendEvent(widget, event)
        return QTextDocumentFragment.fromHtml("".join(shown)).toPlainText()

    return asked


@pytest.fixture
def window(open_window, solved):
    window = open_window()
    window.load_example(OPENING)
    solved(window.bench)
    window.grab()
    return window


def meaning(word):
    (term,) = terms_in(word)
    return term.meaning


def test_the_status_line_explains_the_margin_and_the_support_vectors(window, tip_at):
    tip = tip_at(window.status.figures)
    assert meaning("margin") in tip and meaning("support vector") in tip


def test_a_label_with_no_tooltip_of_its_own_explains_its_terms(window, tip_at):
    labels = window.kernel_panel.findChildren(QLabel)
    (title,) = (label for label in labels if label.text() == "Model and kernel")
    assert meaning("kernel") in tip_at(title)


@pytest.mark.parametrize(("parameter", "symbol"), [("C", "C"), ("gamma", "γ"), ("nu", "ν")])
def test_a_parameter_is_explained_by_the_glossary(window, parameter, symbol):
    tip = QTextDocumentFragment.fromHtml(window.kernel_panel.rows[parameter].toolTip())
    assert meaning(symbol) in tip.toPlainText()


def test_the_words_drawn_in_a_view_are_explained_and_the_picture_stays(window, tip_at):
    canvas = window.views.panes["support"].canvas
    before, middle = canvas.grab().toImage(), canvas.rect().center()
    under_axis = {
        tip_at(canvas, QPoint(middle.x(), canvas.height() - up)) for up in range(2, 20, 3)
    }
    beside_axis = {tip_at(canvas, QPoint(x, middle.y() - 15)) for x in range(2, 20, 3)}
    assert any(meaning("functional margin") in tip for tip in under_axis)
    assert any(meaning("multiplier") in tip for tip in beside_axis)
    assert tip_at(canvas, QPoint(1, 1)) == ""
    canvas.draw_idle()
    assert canvas.grab().toImage() == before


def test_the_words_in_a_tools_chart_are_explained(qtbot, window, tip_at):
    window.open_tool("mercer")
    settle(qtbot, window)
    chart = window.dock.page.canvas
    texts = (text for text in chart.figure.findobj(Text) if "Gram matrix" in text.get_text())
    middle = next(texts).get_window_extent().get_points().mean(axis=0)
    places = [axes.get_position().bounds for axes in chart.figure.axes]
    assert meaning("Gram matrix") in tip_at(chart, chart.position_of(*middle).toPoint())
    assert [axes.get_position().bounds for axes in chart.figure.axes] == places


def test_a_users_words_stay_text():
    tip = QTextDocumentFragment.fromHtml(explained("", "<b>a</b> <img src=x>"))
    assert tip.toPlainText().strip() == "<b>a</b> <img src=x>"
