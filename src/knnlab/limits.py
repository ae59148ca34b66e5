"""The largest inputs that knnlab takes. `docs/files.md` lists them for users."""

MAX_SETTINGS = 100_000  # in one grid: values of k, times kernels, times distances

# Tables
MAX_UPLOAD_BYTES = 50_000_000  # a file dropped on the page
MAX_UPLOAD_UNPACKED_BYTES = 200_000_000  # what an uploaded archive, workbook or Parquet file holds
MAX_UPLOAD_CELLS = 20_000_000  # rows times columns
MAX_UNPACKED_BYTES = 2_000_000_000  # the same two, for a file that the user names
MAX_CELLS = 500_000_000
MAX_COLUMNS = 20_000
MAX_XML_DEPTH = 100
MAX_LEVELS = 1_000  # in one column of categories
MAX_CLASSES = 1_000
