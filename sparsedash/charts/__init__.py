"""Charts, as plain Plotly dicts, and the words that go with them. No Dash, and no computing."""
