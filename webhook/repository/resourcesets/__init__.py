"""Rendering a ResourceSet whose inputs are in the files. What cannot be rendered exactly is unchecked."""
