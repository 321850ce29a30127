"""`fluxward doctor`: checking an install from the outside. It only reads, and sends dry runs."""
