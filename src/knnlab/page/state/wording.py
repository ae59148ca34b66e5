"""Messages name the command line's options. On the page, they must name its controls."""

import re

CONTROLS = {
    r"out with --ignore": "out of “features”",
    r"(?:in|with) --(features|target)": r"under “\1”",
    r"use --task (\w+)": r"set “task” to \1",
    r"use --positive": "make it the “positive class”, where you choose columns",
    r"--positive": "“positive class”",
    r"was read as with --no-header": "was read as data",
    r"To divide them by it, use --split-column or --fold-column\. ": "",
    r" To choose, name it after the file, .*": " To choose another, use “sheet”.",
    r"Use -k (\S+), or hold out fewer rows": r"Set “values of k” to \1, or use more folds",
}


def in_page_words(message: str) -> str:
    for option, control in CONTROLS.items():
        message = re.sub(option, control, message)
    return message
