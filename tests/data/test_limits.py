"""Past a limit the refusal is quick and clear. All the cases run in one capped process."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from knnlab import limits

pytest.importorskip("resource")

SECONDS, BYTES = 30, 2**30
CAPPED = f"""
import json, pathlib, resource, sys
import knnlab, knnlab.experiments.behaviorspace
from knnlab.data.files import read_upload

resource.setrlimit(resource.RLIMIT_CPU, ({SECONDS}, {SECONDS}))
resource.setrlimit(resource.RLIMIT_DATA, ({BYTES}, {BYTES}))
upload = lambda name: read_upload(name, pathlib.Path(name).read_bytes())
for call in json.loads(sys.argv[1]):
    try:
        eval(call)
        print("not refused")
    except knnlab.InputError as error:
        print(error)
"""
CASES = {
    "upload('large.csv')": "limit of 50 MB for an upload",
    "upload('bomb.gz')": "limit of 200 MB",
    "upload('bomb.zip')": "limit of 200 MB",
    "upload('repeats.parquet')": "limit of 200 MB",
    "upload('corner.xlsx')": "limit of 20,000,000 cells",
    "upload('deep.xlsx')": "limit of 100 levels",
    "upload('wide.csv')": "limit is 20,000",
    "knnlab.sweep('levels.csv', target='few')": "1,001 levels, and the limit is 1,000",
    "knnlab.sweep('levels.csv', target='many')": "1,001 classes, and the limit is 1,000",
    "knnlab.sweep('iris', k='1..999999999999')": "100,000 values",
    "knnlab.sweep('iris', k='1..100', p=range(1, 2000))": "100,000 are the most",
    "knnlab.sweep('iris', repeats=10**9)": "limit of 100,000 resamples",
    "knnlab.run_experiment('iris', 'runs.xml')": "limit of 100,000 runs",
    "knnlab.run_experiment('iris', 'deep.xml')": "limit of 100 levels",
}


def archive(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return file.getvalue()


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    zeros, deep = bytes(limits.MAX_UPLOAD_UNPACKED_BYTES + 1), b"<a>" * 10**6 + b"</a>" * 10**6
    stepped = '<steppedValueSet variable="{}" first="1" step="1" last="9999"/>'
    contents = {
        "large.csv": zeros[: limits.MAX_UPLOAD_BYTES + 1],
        "bomb.gz": gzip.compress(zeros[: 10**7]) * 1000,
        "bomb.zip": archive({"table.csv": zeros}),
        "deep.xlsx": archive({"xl/workbook.xml": deep}),
        "deep.xml": deep,
        "wide.csv": (b"1," * limits.MAX_COLUMNS + b"1\n") * 3,
        "runs.xml": f"<experiment>{''.join(map(stepped.format, 'abc'))}</experiment>".encode(),
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    long_cell = pa.DictionaryArray.from_arrays([0] * 100_000, ["x" * 100_000])
    pq.write_table(pa.table({"x": long_cell}), folder / "repeats.parquet", store_schema=False)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(folder / "corner.xlsx")
    levels = {"many": [f"v{at}" for at in range(1001)] * 2, "few": ["a", "b"] * 1001}
    pd.DataFrame(levels).to_csv(folder / "levels.csv", index=False)

    command = [sys.executable, "-c", CAPPED, json.dumps(list(CASES))]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return dict(zip(CASES, result.stdout.splitlines(), strict=True))


@pytest.mark.parametrize("call", CASES)
def test_the_refusal_names_the_limit(refusals, call):
    assert CASES[call] in refusals[call]
