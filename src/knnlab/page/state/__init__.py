"""What the page knows and does. Nothing here needs a browser, or imports Solara."""
