"""Reading YAML and JSON files as kubectl reads them."""
