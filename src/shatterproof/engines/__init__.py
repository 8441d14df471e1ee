"""The three searches. Each takes a clause and a budget and returns evidence."""
