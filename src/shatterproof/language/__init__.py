"""The statement language: parse, check sorts, interpret, render."""
