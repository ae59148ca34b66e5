"""Output that is written whole or not at all, and that replaces nothing by accident."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import pandas as pd

from knnlab.data.cells import as_text
from knnlab.data.workbook import file_and_sheet
from knnlab.messages import InputError

Place = str | os.PathLike[str]

FORMULA = r"\s*[=+\-@].+|[\t\r].*"
SIGNED_NUMBER = r"(?i)[+-](?:[$€£]?[\d.,]+(?:e[+-]?\d+)? ?[%$€£]?|inf)"


def csv_text(frame: pd.DataFrame) -> str:
    """The frame as CSV, with numbers at full precision and no cell that runs as a formula."""
    header = _quoted(defused(as_text(pd.Series(frame.columns, dtype=object))))
    columns = [_csv_cells(column) for _, column in frame.items()]
    if len(columns) == 1:  # a blank line would be a lost row
        columns = [columns[0].replace("", '""')]
    rows = map(",".join, zip(*(column.tolist() for column in columns), strict=True))
    return "\n".join([",".join(header), *rows, ""])


def _csv_cells(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "f":
        return column.astype("str").fillna("")
    return _quoted(defused(as_text(column, whole_floats=False).fillna("")))


def defused(text: pd.Series) -> pd.Series:
    """A spreadsheet shows a cell as text if an apostrophe leads it."""
    risky = text.str.fullmatch(f"(?s){FORMULA}") & ~text.str.fullmatch(SIGNED_NUMBER)
    return text.mask(risky, "'" + text)


def _quoted(text: pd.Series) -> pd.Series:
    # Semicolons and tabs too: a spreadsheet that splits on them would find a new cell's start.
    special = text.str.contains('[,;\t"\r\n]')
    return text.mask(special, '"' + text.str.replace('"', '""') + '"')


def is_workbook_name(path: Place | None) -> bool:
    return path is not None and Path(path).suffix.lower() == ".xlsx"


def check_file(
    path: Place, *, force: bool = False, inputs: Iterable[object] = (), workbook: bool = False
) -> None:
    """Refuse, before the work, a file that can't or mustn't be written.

    Of `inputs`, only paths count: a bundled name, a DataFrame or None is passed over.
    With `workbook`, the caller can write one.
    """
    path = Path(path)
    with _writing(path):
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file, such as {path / 'out.csv'}.")
        if file_and_sheet(path)[1] is not None:
            raise InputError(
                f"{path} names a sheet, and a workbook is never added to. Name a file."
            )
        other_format = path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods", ".parquet")
        if other_format and not (workbook and is_workbook_name(path)):
            formats = "CSV or xlsx" if workbook else "CSV"
            raise InputError(f"This is written as {formats}. Use {path.with_suffix('.csv')}.")
        if _is_stream(path):
            return
        if path.exists():
            if any(_same_file(path, source) for source in inputs):
                raise InputError(f"{path} is an input, so it can't be replaced. Use another name.")
            if not force:
                raise InputError(f"{path} already exists. Use --force to replace it.")
            path.open("ab").close()
        TemporaryFile(dir=_nearest_existing(path.resolve().parent)).close()


def check_folder(
    path: Place, names: Iterable[str], *, force: bool = False, inputs: Iterable[object] = ()
) -> None:
    """Refuse, before the work, a folder where the files called `names` can't be written."""
    path, inputs = Path(path), list(inputs)
    with _writing(path):
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, not a folder. Use another name.")
    for name in names:
        check_file(path / name, force=force, inputs=inputs)


def write_file(path: Place, content: str | bytes) -> None:
    """Write one file. A reader sees the old content or the new, never a part."""
    path = Path(path)
    with _writing(path):
        if _is_stream(path):
            path.write_bytes(encoded(content))
        else:
            path = path.resolve()  # write through a link, and keep the link
            _write_together(path.parent, {path.name: content})


def write_folder(path: Place, files: Mapping[str, str | bytes]) -> None:
    """Write all of the files or none. The folder's other files stay as they are."""
    with _writing(Path(path)):
        _write_together(Path(path).resolve(), files)


def _write_together(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write to a scratch folder on the same disk, then rename into place."""
    home = _nearest_existing(folder)
    with TemporaryDirectory(dir=home, prefix=".knnlab-") as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        staged = new / folder.relative_to(home)
        staged.mkdir(parents=True)
        for name, content in files.items():
            with (staged / name).open("wb") as file:
                file.write(encoded(content))
                file.flush()
                os.fsync(file.fileno())
        if folder == home:
            old.mkdir()
            _swap_in(list(files), new, old, folder)
        else:
            top = folder.relative_to(home).parts[0]
            (new / top).rename(home / top)


def _swap_in(names: list[str], new: Path, old: Path, folder: Path) -> None:
    """Move files from `new` to `folder`. After any failure, Ctrl-C too, put the old ones back."""
    for name in names:
        if (folder / name).exists():
            shutil.copy2(folder / name, old / name, follow_symlinks=False)
            shutil.copymode(folder / name, new / name)
    try:
        for name in names:
            (new / name).replace(folder / name)
    except BaseException:
        for name in names:
            if (new / name).exists():
                continue
            if os.path.lexists(old / name):
                (old / name).replace(folder / name)
            else:
                (folder / name).unlink()
        raise


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}. Choose another place.") from error


def encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, is written to and never replaced."""
    return path.is_fifo() or path.is_char_device()


def _nearest_existing(path: Path) -> Path:
    return next(place for place in (path, *path.parents) if place.exists())


def _same_file(path: Path, source: object) -> bool:
    with suppress(OSError, ValueError):
        return isinstance(source, str | os.PathLike) and path.samefile(file_and_sheet(source)[0])
    return False
