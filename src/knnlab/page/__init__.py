"""The laboratory in a browser. `state` is plain Python; `parts` shows it, with Solara."""
