"""Fast exact algorithms. Each is tested against the definition that it stands in for."""
