"""A message that waits to be read, and a question that takes one line."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from colourmatch_gui.ui.widgets.controls import button, column, dialog_buttons, row
from colourmatch_gui.ui.widgets.text import label
from colourmatch_gui.ui.widgets.theme import theme


def show_message(parent: QWidget | None, title: str, text: str, details: str = "") -> None:
    dialog = QDialog(parent)
    if parent is None:
        theme().dress(dialog)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("ColourMatch")
    dialog.setMinimumWidth(680 if details else 420)
    body = label(text, wrap=True)
    body.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    layout = column(label(title, kind="title", wrap=True), body, margin=18, gap=10)
    if details:
        layout.addWidget(QPlainTextEdit(details, readOnly=True), 1)
    buttons = dialog_buttons(dialog, QDialogButtonBox.StandardButton.Ok, dialog.accept)
    layout.addWidget(buttons)
    dialog.setLayout(layout)
    body.setVisible(bool(text))
    buttons.setFocus()
    dialog.exec()


def agrees(parent: QWidget, title: str, text: str, verb: str) -> bool:
    """Before something drastic, so Enter cancels."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(480)
    cancel = button("Cancel", dialog.reject)
    cancel.setDefault(True)
    footer = row(None, cancel, button(verb, dialog.accept))
    dialog.setLayout(column(label(text, wrap=True), footer, margin=16, gap=10))
    agreed = dialog.exec()
    dialog.deleteLater()
    return bool(agreed)


def ask_text(parent: QWidget, title: str, prompt: str, done: Callable[[str], object]) -> None:
    """Opens without blocking. `done` gets what was typed, if anything was."""
    dialog, field = QDialog(parent), QLineEdit(maxLength=80)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(420)
    field.setAccessibleName(title)
    kinds = QDialogButtonBox.StandardButton
    buttons = dialog_buttons(dialog, kinds.Ok | kinds.Cancel, dialog.accept)
    dialog.setLayout(column(label(prompt, wrap=True), field, buttons, margin=18, gap=10))
    dialog.accepted.connect(lambda: field.text().strip() and done(field.text().strip()))
    dialog.open()
