"""From an image and a recipe to a printed map."""
