"""The largest inputs that knnlab takes. `docs/files.md` lists them for users."""

MAX_SETTINGS = 100_000  # in one grid: values of k, times kernels, times distances
