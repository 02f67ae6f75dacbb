"""One module for each kind of study, except days, which are in `studies.day`."""
