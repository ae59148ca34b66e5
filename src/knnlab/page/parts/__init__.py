"""The page's Solara components. They show a `Screen`, and pass each request to the `Visit`."""
