"""The editor in the browser.

The recipe and its errata files are the only state. An action is spliced into them at once, and a thread reads them
again and hands the page the result. So an edit by hand, an undo and a restart all take the same path.
"""
