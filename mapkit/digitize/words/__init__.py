"""The words on a scan: place names, and the captions of the printed key.

Lines of text are found (`detection`) and read (`spelling`) at several scales (`finder`), once for each scan
(`scan_words`). Lines that are lettered alike (`lettering`) are joined into labels (`labels`). Which labels name which
hexes is learnt from a few examples (`matching`, `symbols`), and those are then read again with care (`proofreading`).
"""
