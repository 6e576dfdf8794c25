"""The manual's window: a list of its pages, a search box and the page itself."""

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from kernelstudio.gui.manual.contents import CONTENTS, Place, page_path, pages, sections_with
from kernelstudio.gui.manual.page_view import PageView
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.i18n import tr

Key = QKeySequence.StandardKey
_SIZE, _LIST_WIDTH = (1100, 680), 240  # pixels


class ManualWindow(QWidget):
    """The window that shows the manual.

    It has no parent, so that the main window can come in front of it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(tr("Kernel Studio manual"))
        self.search = QLineEdit(placeholderText=tr("Search the manual"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search the manual"))
        self.list, self.page = QListWidget(), PageView()
        self.list.setAccessibleName(tr("Contents"))
        self.page.setAccessibleName(self.windowTitle())
        self._places: list[Place] = []
        self.back = action(
            self, tr("Previous page"), self.page.backward, keys=Key.Back, picture="chevron-left"
        )
        self.back.setEnabled(False)
        find = action(self, "", self.search.setFocus, keys=Key.Find)
        self.addActions([self.back, find, action(self, "", self.close, keys="Ctrl+W")])
        self._lay_out()
        self._list_places()

        self.search.textChanged.connect(self._list_places)
        self.search.returnPressed.connect(self._open_first)
        self.list.currentRowChanged.connect(self._open_row)
        self.page.backwardAvailable.connect(self.back.setEnabled)
        self.page.historyChanged.connect(self._follow_page)
        appearance.changed.connect(self.page.reload)

    def open_page(self, name: str) -> None:
        self.search.clear()
        self.page.setSource(QUrl.fromLocalFile(page_path(name)))
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def _lay_out(self) -> None:
        self.list.setFrameShape(QListWidget.Shape.NoFrame)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedWidth(_LIST_WIDTH)
        self.list.setSpacing(2)
        self.list.setWordWrap(True)
        self.list.viewport().setAutoFillBackground(False)
        top, side, row = QHBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        top.addWidget(flat_button(self.back))
        top.addWidget(self.search)
        side.setContentsMargins(8, 8, 0, 8)
        side.addLayout(top)
        side.addWidget(self.list)
        row.setContentsMargins(0, 0, 0, 0)
        row.addLayout(side)
        row.addWidget(self.page, 1)
        self.resize(*_SIZE)

    def _list_places(self) -> None:
        """Lists the pages, or the sections that have the words in the search box."""
        words, contents = self.search.text().strip(), Place(tr("Contents"), page_path(CONTENTS))
        titles = {page.path: page.title for page in pages()}
        self._places = sections_with(words) if words else [contents, *pages()]
        self.list.clear()
        for place in self._places:
            page = titles.get(place.path, place.title)
            self.list.addItem(page if page == place.title else f"{page}: {place.title}")
        if not self._places:
            note = QListWidgetItem(tr("No page has these words."), self.list)
            note.setFlags(Qt.ItemFlag.NoItemFlags)
        self._follow_page()

    def _open_first(self) -> None:
        if self._places:
            self.list.setCurrentRow(0)

    def _open_row(self, row: int) -> None:
        if 0 <= row < len(self._places) and _url(self._places[row]) != self.page.source():
            self.page.setSource(_url(self._places[row]))

    def _follow_page(self) -> None:
        """Highlights the searched words in the page, and the page in the list."""
        words, source = self.search.text().strip(), self.page.source()
        self.page.mark(words)
        if not words:
            source = QUrl.fromLocalFile(source.toLocalFile())
        rows = (row for row, place in enumerate(self._places) if _url(place) == source)
        with QSignalBlocker(self.list):
            self.list.setCurrentRow(next(rows, -1))


def _url(place: Place) -> QUrl:
    url = QUrl.fromLocalFile(place.path)
    if place.anchor:
        url.setFragment(place.anchor)
    return url
