"""Study files: Markdown, with fenced blocks of TOML."""
