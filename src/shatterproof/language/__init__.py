"""Turn text and Python source into well-sorted terms, clauses and statements."""
