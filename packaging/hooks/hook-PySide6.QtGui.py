"""Bundles only the Qt plugins that the app uses.

The others would bring GTK, Qt Quick and the virtual keyboard, which is under the GPL alone.
"""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

PLUGINS = {
    *("qxcb", "qwindows", "qcocoa", "qoffscreen"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),  # typing Chinese
    "qxdgdesktopportal",  # the desktop's file dialogs, and whether its theme is dark
    *("qsvg", "qsvgicon"),
}

hiddenimports, offered, datas = add_qt6_dependencies(__file__)
binaries = [entry for entry in offered if Path(entry[0]).stem.removeprefix("lib") in PLUGINS]
