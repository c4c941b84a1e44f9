"""Decoding, positions, findings, images and atomic writes."""
