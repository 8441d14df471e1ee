"""Results as HTML, for self-contained pages, notebooks and the workbench."""
