"""Support code for the notebooks. The mathematics is in the notebooks themselves."""
