"""A course as one file to hand on."""
