"""What the kinds of question use to read an answer, evaluate it, and say why it is wrong."""
