"""ColourMatch: from a measured shade to a recipe."""

__version__ = "0.2.0"
