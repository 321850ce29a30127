"""The findings on a rendered cluster, and the lines that they belong on."""
