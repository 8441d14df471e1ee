"""The kinds of question. Each has a file, and `question.py` has what they share."""
