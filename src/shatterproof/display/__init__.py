"""Results for people and for scripts: terminal text, JSON, typeset pages and pictures."""
