"""From recipes to printed and corrected maps."""
