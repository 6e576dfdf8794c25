"""A bundled lesson puts the name of a control in curly quotes, and nothing else."""

import re

from tests.gui.window.reading import words_of

MNEMONIC = re.compile(r"\(&\w\)|&|…$")
KIND = re.compile(r"^(?:Kernel: |Lift: |核函数：|升维：)")  # before each entry of that list


def absent_controls(window):
    """The controls that the present step names, but that the window does not have."""
    attempt = window.lessons.pane.attempt
    texts = " ".join(attempt.lesson.worded(text) for _, text in attempt.step.texts())
    labels = {MNEMONIC.sub("", words) for words in words_of(window) if isinstance(words, str)}
    return set(re.findall("“(.*?)”", texts)) - labels - {KIND.sub("", each) for each in labels}
