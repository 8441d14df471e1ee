"""The phrases about results that the terminal, the pages and the JSON share."""
