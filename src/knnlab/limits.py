"""The largest inputs that knnlab takes. `docs/files.md` lists them for users."""

MAX_SETTINGS = 100_000  # in one grid: values of k, times kernels, times distances
MAX_RESAMPLES = 100_000  # folds times repeats

# Tables
MAX_UPLOAD_BYTES = 50_000_000  # a file dropped on the page
MAX_UPLOAD_UNPACKED_BYTES = 200_000_000  # what an uploaded archive, workbook or Parquet file holds
MAX_UPLOAD_CELLS = 20_000_000  # rows times columns
MAX_UNPACKED_BYTES = 2_000_000_000  # the same two, for a file that the user names
MAX_CELLS = 500_000_000
MAX_COLUMNS = 20_000
MAX_XML_DEPTH = 100
MAX_LEVELS = 1_000  # in one column of categories
MAX_MAGNITUDE = 1e150  # of a number, so that its square can be held
MAX_CLASSES = 1_000

# Recipes and saved models
MAX_RECIPE_BYTES = 200_000
MAX_RECIPE_STEPS = 500
MAX_FORMULA_LENGTH = 2_000  # characters
MAX_FORMULA_DEPTH = 50  # operations inside one another; a + b + c is two
MAX_MODEL_BYTES = 2_000_000_000  # what a saved model unpacks to
MAX_MODEL_DESCRIPTION_BYTES = 50_000_000  # the part of that which holds names, levels and settings

# Teaching
MAX_EXPLAINED_QUERIES = 20  # in one set of worked tables
MAX_RUNS = 100_000  # in one BehaviorSpace experiment
MAX_EXPERIMENT_BYTES = 20_000_000

# The work that one visitor to the page may start
MAX_PAGE_AGENTS = 100_000
MAX_PAGE_CELLS = 5_000_000  # agents times prepared columns
MAX_PAGE_NEIGHBOURS = 5_000_000  # queries times k; and queries times classes
MAX_PAGE_SEARCH = 30_000_000_000  # examples times queries times prepared columns
MAX_PAGE_EDITS = 2_000  # in one world
MAX_PAGE_PROTOTYPE_ROWS = 10_000  # examples that prototypes are selected from
MAX_PAGE_RESAMPLES = 100  # in one sweep: folds times repeats
MAX_PAGE_LOO_ROWS = 2_000  # in a sweep that leaves one out at a time
MAX_PAGE_SETTINGS = 2_000  # in one sweep
MAX_PAGE_SWEEP_VOTES = 500_000_000  # predictions times settings times classes
MAX_PAGE_SWEEP_SEARCH = 300_000_000_000  # as for one search, over all resamples and distances
