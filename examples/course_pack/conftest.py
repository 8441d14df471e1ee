pytest_plugins = ["shatterproof.pytest_plugin"]
