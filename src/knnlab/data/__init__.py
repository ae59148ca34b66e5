"""Tables: reading them, preparing them, splitting them and writing them."""
