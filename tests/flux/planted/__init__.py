"""Seeded fleets on real Flux, with faults planted in random places. See test_planted_faults.py."""
