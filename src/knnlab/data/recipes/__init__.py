"""Recipes: a user's own preparation of a table, as steps in a TOML file or as a transformer."""

from knnlab.data.recipes.recipe import Recipe, read_recipe
from knnlab.data.recipes.transformer import TransformerRecipe

__all__ = ["Recipe", "TransformerRecipe", "as_recipe"]


def as_recipe(given: object) -> Recipe | TransformerRecipe:
    """A recipe from a bundled name, a file, a dict, or a scikit-learn transformer."""
    if isinstance(given, Recipe | TransformerRecipe):
        return given
    if hasattr(given, "fit") and hasattr(given, "transform"):
        return TransformerRecipe(given)
    return read_recipe(given)
