"""The controllers, one a file. base.py has what they share, and manager.py finds and starts them."""
